// Expressions, and the names through which they see into modules and closures.

/** @type {Set<PropertyKey>} the window's, before the game ran */
const builtInNames = new Set();
/** What an expression sees ahead of the globals. */
const names = Object.create(null);
/** A copy of that for one guarded expression. The debugger takes the reading of a module's export for a change. */
let copiedNames = names;
/** @type {Function[]} */
const compiled = [];
/** Ends code of ours, so that it is not taken for the game's. */
const mark = "\n//# sourceURL=playhead:page";
const realEval = realm.eval;
const evaluateGlobally = (/** @type {string} */ code) => realEval(code + mark);
/** Code has run that may have given a name another meaning. */
let areNamesStale = false;
/** @type {string[]} the names that are bound for as long as that has not happened */
const passingNames = [];

/** @type {Map<string, object>} the accessors of each module's variables, by its key */
const moduleDoors = new Map();
/** @type {Found[]} */
const moduleVariables = [];

/** @type {(key: string, door: object) => void} */
const noteModule = (key, door) => void moduleDoors.set(key, door);

/** Returns a Math whose random numbers follow from the frame, for an expression that must leave the game's alone. */
function mathForLooking() {
  const state = { bits: core.frame };
  const random = () => {
    state.bits = imul(state.bits ^ (state.bits >>> 15), 0x2c1b3c6d) + 0x9e3779b9;
    return (imul(state.bits ^ (state.bits >>> 13), 0x297a2d39) >>> 0) / 2 ** 32;
  };
  const math = Object.create(Math);
  math.random = random;
  return math;
}

/** @param {number} id */
const evaluate = (id, seen = names) => compiled[id](seen, mathForLooking());

/** @param {() => any} get */
function attempt(get) {
  try {
    return get();
  } catch {
    return undefined;
  }
}

/**
 * @param {() => any} get
 * @param {number} depth
 * @returns {Value}
 */
function tryValue(get, depth) {
  try {
    const value = get();
    return { json: describe(value, depth), isTrue: Boolean(value), isNothing: value === undefined };
  } catch (error) {
    return { error: wordsOf(error) };
  }
}

/**
 * @param {string} key
 * @param {Binding} binding
 */
function bindName(key, { get, set }) {
  const refuse = () => {
    throw new TypeError(`${key} is no variable that can be assigned to; change its fields instead`);
  };
  defineProperty(names, key, { get, set: set ?? refuse, configurable: true, enumerable: true });
}

/** Labels each of some that share a name by what tells it from the others. @param {Found[]} rivals */
function label(rivals) {
  for (const found of rivals) {
    const place = found.places.find((place) => rivals.every((other) => other === found || !other.places.includes(place)));
    const alike = rivals.filter((other) => other.places[0] === found.places[0]);
    found.label = `$in(${stringify(place ?? `${found.places[0]}#${alike.indexOf(found) + 1}`)}).${found.name}`;
  }
}

/**
 * @param {Found[]} rivals all that have a name
 * @param {string} place from $in, or empty
 */
function narrow(rivals, place) {
  label(rivals);
  const labelled = rivals.filter((found) => found.label?.startsWith(`$in(${stringify(place)})`));
  return !place ? rivals : labelled.length > 0 ? labelled : rivals.filter(({ places }) => places.some((its) => its === place || its.endsWith("/" + place)));
}

/** @type {(key: string, rivals: Found[]) => void} */
function bindAmbiguity(key, rivals) {
  const shown = rivals.slice(0, 6).map((found) => `${found.label} (${describe(found.binding ? attempt(found.binding.get) : found.value, 0)})`);
  const all = rivals[0].kind === "object" ? `, or $all(${stringify(classOf(rivals[0].value))})` : "";
  const refuse = () => {
    throw new ReferenceError(`${rivals[0].name} is ambiguous; use one of ${shown.join(", ")}${rivals.length > shown.length ? ", …" : ""}${all}`);
  };
  bindName(key, { get: refuse, set: refuse });
}

/** @param {string} name */
const isOwnGlobal = (name) => hasOwn(realm, name) && !builtInNames.has(name);

/** The browser's names that no game is expected to have for a variable of its own. */
const plainlyBuiltIn = /^([A-Z].*[a-z].*|JSON|URL|NaN|window|document|globalThis|undefined|console|navigator|performance|location|eval|(local|session)Storage|getComputedStyle|parse(Int|Float)|is(NaN|Finite)|(set|clear)(Timeout|Interval)|(request|cancel)AnimationFrame|addEventListener|inner(Width|Height))$/;

/** @param {string} name */
const isPlainlyGlobal = (name) => isOwnGlobal(name) || (builtInNames.has(name) && plainlyBuiltIn.test(name));

const expressions = {
  evaluate,

  /** @param {string} text */
  compile(text) {
    try {
      return { id: compiled.push(Function("$names", "Math", `with ($names) return (\n${text}\n)${mark}`)) - 1 };
    } catch (error) {
      return { error: wordsOf(error) };
    }
  },

  /** @type {(depth: number, ...values: any[]) => Value[]} */
  describeAll: (depth, ...values) => values.map((value) => tryValue(() => value, depth)),

  names,
  copiedNames: () => copiedNames,

  /** @param {string[]} keys */
  copyNames(keys) {
    copiedNames = Object.create(null);
    for (const key of keys.filter((key) => key in names)) {
      try {
        copiedNames[key] = names[key];
      } catch {
        defineProperty(copiedNames, key, /** @type {PropertyDescriptor} */ (getOwnPropertyDescriptor(names, key)));
      }
    }
  },

  /** @type {(name: string, ...scopes: object[]) => number} */
  scopeWith: (name, ...scopes) => scopes.findIndex((scope) => hasOwn(scope, name)),

  /** Returns the variables of each of a paused function's scopes. @type {(...scopes: any[]) => Record<string, string>[]} */
  describeScopes: (...scopes) => scopes.map((scope) => Object.fromEntries(keysOf(scope).map((name) => [name, describeBriefly(attempt(() => scope[name]))]))),

  /** Runs code and keeps its effects. @param {string} code */
  edit(code) {
    const compiles = (/** @type {string} */ body) => attempt(() => Function(`with (__playhead.names) { ${body}\n}${mark}`));
    const asFunction = compiles(`return (\n${code}\n)`) ?? (/\breturn\b/.test(code) ? compiles(code) : undefined);
    try {
      if (!asFunction) Function(code + mark);
    } catch (error) {
      return { error: wordsOf(error), isMalformed: true };
    }
    core.isIdle = false;
    return tryValue(() => (asFunction ? asFunction() : evaluateGlobally(`with (__playhead.names) { ${code}\n}`)), 2);
  },

  /** @param {{key: string, file: string}[]} modules */
  learnModules(modules) {
    return modules.map(({ key, file }) => {
      const door = moduleDoors.get(key);
      for (const name of keysOf(door ?? {})) {
        const binding = /** @type {Binding} */ (getOwnPropertyDescriptor(door ?? {}, name));
        moduleVariables.push({ name, generated: name, kind: "module", places: [file], value: undefined, witnesses: [], binding });
      }
      return Boolean(door);
    });
  },

  /**
   * Binds a name if that takes no survey, and reports whether it needs none.
   * @param {string} key
   * @param {string} name
   * @param {string} place
   */
  bindCheaply(key, name, place) {
    if (!place && isOwnGlobal(name)) return true;
    const rivals = narrow(moduleVariables.filter((found) => found.name === name), place);
    if (rivals.length > 1) bindAmbiguity(key, rivals), passingNames.push(key);
    else if (rivals[0]?.binding) bindName(key, rivals[0].binding);
    return rivals.length > 0 || (!place && isPlainlyGlobal(name));
  },

  /** The condition of a breakpoint on code that may change what a name means. */
  trip() {
    areNamesStale ||= !core.isIdle;
    return false;
  },
};
