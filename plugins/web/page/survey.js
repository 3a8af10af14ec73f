// Finding the variables of closures, and the objects that are in no variable. The driver brings every live
// object, and then the scopes of the game's own functions, which are the witnesses.

const mostTexts = 1500;
/** How many closures of one function are looked into. Two are enough to make a name ambiguous. */
const mostClosures = 4;

/** @typedef {{free: Record<string, string>, name: string, file: string}} About what the driver makes of a function's text */

/** @type {{census: any[], closures: Function[][], witnesses: {fn: Function, about?: About}[], found: Found[], held: Found[], instances: Map<string, any[]>}} */
let survey = emptySurvey();

function emptySurvey() {
  return { census: [], closures: [], witnesses: [], found: [], held: [], instances: new Map() };
}

/** @param {string} name */
const lowerFirst = (name) => name.replace(/^[A-Z]+(?![a-z])|^[A-Z]/, (capitals) => capitals.toLowerCase());

/** @type {(a: any, b: any) => boolean} the protocol gives only copies of scopes, so they are told apart by what they hold */
function isSameScope(a, b) {
  const keys = keysOf(a);
  return keys.length === keysOf(b).length && keys.every((key) => key in b && isSame(attempt(() => a[key]), attempt(() => b[key])));
}

/** @param {any[]} scopesOfEach */
function findVariables(scopesOfEach) {
  /** @type {Map<string, Found[]>} */
  const byName = new Map();
  survey.witnesses.forEach(({ about }, witness) => {
    const scopes = about ? apply(Array.prototype.slice, scopesOfEach[witness] ?? [], []) : [];
    for (const [generated, name] of Object.entries(about?.free ?? {})) {
      const { description, object } = scopes.find(({ description, object }) => !/^(Global|Script|With)/.test(description) && generated in object) ?? {};
      if (!object || !about) continue;
      const [kind, value] = [description === "Module" ? "module" : "closure", attempt(() => object[generated])];
      if (kind === "module" && moduleVariables.some((known) => known.name === name && isSame(attempt(/** @type {Binding} */ (known.binding).get), value))) continue;
      const rivals = byName.get(name) ?? [];
      let found = rivals.find((known) => known.kind === kind && isSame(known.value, value) && (kind === "module" || isSameScope(known.scope, object)));
      const places = [/\((.+)\)/.exec(description)?.[1] ?? about.file, about.file];
      if (!found) byName.set(name, [...rivals, (found = { name, generated, kind: kind === "module" ? kind : "closure", places, value, scope: object, witnesses: [] })]);
      found.witnesses.push(witness);
    }
  });
  return [...byName.values()].flat();
}

/** Returns the objects that fields lead to from some values. @param {any[]} values */
function reachedFrom(values, depth = 3) {
  const reached = new Set();
  for (let level = values; depth-- >= 0 && reached.size < mostValues; ) {
    level = level.filter((value) => typeof value === "object" && value && value !== realm && !ArrayBuffer.isView(value) && !reached.has(value) && reached.add(value));
    level = depth < 0 ? [] : level.flatMap((object) => (isArray(object) ? object.slice(0, mostItems) : fieldsOf(object).slice(0, mostItems).map(([, value]) => value)));
  }
  return reached;
}

/** @type {(name: string, value: any, place: string) => Found} */
const foundObject = (name, value, place) => ({ name, generated: name, kind: "object", places: [place], value, witnesses: [] });

/** @type {Record<string, (object: any) => unknown>} how the root of each library's scene is known */
const sceneRoots = {
  $phaser: (object) => ownValue(object, "isBooted") && ownValue(object, "loop") && isArray(ownValue(object, "scene")?.scenes),
  $three: (object) => ownValue(object, "isScene") && ownValue(object, "children")?.length > 0,
  $pixi: (object) => ownValue(object, "renderer") && isArray(ownValue(object, "stage")?.children) && !hasOwn(object, "isBooted"),
};

/** @param {Map<object, {name: string, file: string}>} classes by their prototypes */
function findObjects(classes) {
  /** @type {Found[]} */
  const found = [];
  for (const object of survey.census) {
    if (typeof object !== "object" || hasOwn(object, "constructor")) continue;
    const maker = classes.get(/** @type {object} */ (getPrototypeOf(object)));
    if (maker) {
      const all = survey.instances.get(maker.name) ?? [];
      survey.instances.set(maker.name, all);
      if (all.push(object) <= mostItems) found.push(foundObject(lowerFirst(maker.name), object, maker.file));
    }
    if (!hasOwn(object, "isScene") && !hasOwn(object, "loop") && !hasOwn(object, "stage")) continue;
    for (const name of keysOf(sceneRoots)) if (sceneRoots[name](object)) found.push(foundObject(name, object, "scene"));
  }
  return found;
}

/** The heap's order differs from run to run. @type {<T>(things: T[], keyOf: (thing: T) => string) => T[]} */
function sortedBy(things, keyOf) {
  const keyed = things.map((thing) => ({ thing, key: keyOf(thing) }));
  return keyed.sort((a, b) => (a.key < b.key ? -1 : +(a.key > b.key))).map(({ thing }) => thing);
}

/** @param {string[]} lexicalNames */
function globalVariables(lexicalNames) {
  const own = keysOf(realm).filter((name) => isOwnGlobal(name) && !/^(\d|__)/.test(name));
  return [...own.map((name) => [name, ownValue(realm, name)]), ...lexicalNames.map((name) => [name, attempt(() => evaluateGlobally(name))])];
}

/** Returns the only objects of their classes that no variable leads to. @param {string[]} lexicalNames */
function findHeld(lexicalNames) {
  const variables = [...moduleVariables.map(({ binding }) => attempt(/** @type {Binding} */ (binding).get)), ...survey.found.filter(({ kind }) => kind !== "object").map(({ value }) => value)];
  const reached = reachedFrom([...globalVariables(lexicalNames).map(([, value]) => value), ...variables]);
  const objects = survey.found.filter(({ kind, name }) => kind === "object" && !hasOwn(sceneRoots, name));
  const lone = objects.filter((found) => !reached.has(found.value) && !objects.some((other) => other !== found && other.name === found.name));
  const reaches = lone.map((found) => ({ found, reach: reachedFrom([found.value]) })).sort((a, b) => b.reach.size - a.reach.size);
  return reaches.filter(({ found, reach }) => !reached.has(found.value) && (reach.forEach((object) => reached.add(object)), true)).map(({ found }) => found);
}

/** Returns all that a name may mean, of the first kind that has it. @param {string} name */
function meaningsOf(name) {
  const all = survey.found.filter((found) => found.name === name);
  const variables = all.filter(({ kind }) => kind !== "object");
  /** @type {Found[]} */
  const fields = survey.held.filter(({ value }) => hasOwn(value, name)).map(({ name: holder, value }) => {
    const binding = { get: () => value[name], set: (/** @type {any} */ given) => void (value[name] = given) };
    return { name, generated: holder, kind: "field", places: [holder], value: value[name], witnesses: [], binding };
  });
  return variables.length > 0 ? variables : all.length > 0 ? all : fields;
}

/** A library's namespace is no part of the game's state. @param {any} value */
function isState(value) {
  if (typeof value !== "object" || !value) return value !== undefined && typeof value !== "function";
  if (value === realm || value === realm.document || ownValue(value, Symbol.toStringTag) === "Module") return false;
  if (isArray(value) || ArrayBuffer.isView(value)) return true;
  const [all, data] = [keysOf(value).length, fieldsOf(value).length];
  return classOf(value) !== "CanvasRenderingContext2D" && (all === 0 || (data > 0 && !(all > 25 && /^\d/.test(ownValue(value, "VERSION") ?? ownValue(value, "REVISION")))));
}

/**
 * Returns the game's variables, by the expressions that name them.
 * @param {string[]} lexicalNames
 * @returns {Map<string, any>}
 */
function gameVariables(lexicalNames) {
  const all = new Map(/** @type {[string, any][]} */ (globalVariables(lexicalNames)));
  const variables = [...moduleVariables, ...survey.found.filter(({ kind }) => kind !== "object")];
  for (const [name, rivals] of Map.groupBy(variables, (found) => found.name)) {
    const isPlain = rivals.length === 1 && !all.has(name);
    label(rivals);
    // Each object of a kind may have a closure of its own. Those are too many to list.
    for (const found of rivals.length < mostClosures ? rivals : []) {
      const value = found.binding ? attempt(found.binding.get) : found.value;
      if (!isSame(all.get(name), value)) all.set(isPlain ? name : String(found.label), value);
    }
  }
  for (const { name, value } of survey.held) if (!all.has(name)) all.set(name, value);
  return new Map([...all].filter(([, value]) => isState(value)));
}

const surveying = {
  /** Lets go of all that might keep a dead object alive. */
  forget() {
    survey = emptySurvey();
    areNamesStale = false;
    copiedNames = names;
    for (const key of passingNames.splice(0)) delete names[key];
    for (const watcher of watchers) watcher.link([]);
  },

  /**
   * Returns the texts of the game's own live functions.
   * @param {any[]} census
   * @param {string[]} sources the game's own
   */
  takeCensus(census, sources) {
    /** @type {Map<string, Function[] | null>} */
    const byText = new Map();
    survey = { ...emptySurvey(), census };
    const longest = max(0, ...sources.map(({ length }) => length));
    for (const fn of census) {
      if (typeof fn !== "function") continue;
      const text = apply(functionText, fn, []);
      if (text.endsWith("[native code] }")) {
        if (String(ownValue(fn, "name")).startsWith("bound ") && survey.witnesses.length < mostItems) survey.witnesses.push({ fn });
        continue;
      }
      if (!byText.has(text)) byText.set(text, text.length <= longest && sources.some((source) => source.includes(text)) ? [] : null);
      byText.get(text)?.push(fn);
    }
    const own = sortedBy([...byText].filter(([, closures]) => closures), ([text]) => String(text.length).padStart(9) + text.slice(0, 200)).slice(0, mostTexts);
    survey.closures = own.map(([, closures]) => closures ?? []);
    return own.map(([text]) => text);
  },

  /**
   * Returns the functions whose scopes, or bound objects, are wanted.
   * @param {About[]} abouts one for each text
   * @param {string[]} lexicalNames
   */
  chooseWitnesses(abouts, lexicalNames) {
    const classes = new Map();
    abouts.forEach((about, i) => {
      const closures = survey.closures[i];
      for (const fn of closures.slice(0, mostClosures)) {
        const name = about.name || ownValue(fn, "name");
        if (name && about.file && ownValue(fn, "prototype")) classes.set(ownValue(fn, "prototype"), { name, file: about.file });
        if (keysOf(about.free).some((free) => !isPlainlyGlobal(free) && !lexicalNames.includes(free))) survey.witnesses.push({ fn, about });
      }
    });
    survey.found = findObjects(classes);
    survey.census = survey.closures = [];
    return survey.witnesses.map(({ fn }) => fn);
  },

  /** @type {(lexicalNames: string[], ...insides: any[]) => void} each witness's scopes, or its bound object */
  finishSurvey(lexicalNames, ...insides) {
    const found = [...findVariables(insides), ...survey.found];
    survey.witnesses.forEach(({ fn, about }, i) => {
      const bound = insides[i];
      const isPlain = !about && typeof bound === "object" && bound && getPrototypeOf(bound) === Object.prototype && bound !== realm.console;
      if (isPlain && fieldsOf(bound).length > 0 && !found.some(({ value }) => value === bound)) found.push(foundObject("boundThis", bound, fn.name.replace("bound ", "")));
    });
    const hasRival = new Set([...Map.groupBy(found, ({ name }) => name)].filter(([, rivals]) => rivals.length > 1).map(([name]) => name));
    survey.found = sortedBy(found, ({ name, places, scope, value }) => `${name} ${places} ${hasRival.has(name) ? attempt(() => describe(scope ?? value, 1)) : ""}`);
    survey.held = findHeld(lexicalNames);
  },

  /** Returns a witness for each scope, so that their variables can be read again without a new survey. */
  chosenWitnesses: () => [...new Set(survey.found.flatMap(({ witnesses }) => witnesses.slice(0, 1)))].map((i) => survey.witnesses[i].fn),

  /** @type {(...scopesOfEach: any[]) => void} */
  refresh(...scopesOfEach) {
    const order = [...new Set(survey.found.flatMap(({ witnesses }) => witnesses.slice(0, 1)))];
    for (const found of survey.found) {
      const scopes = apply(Array.prototype.slice, scopesOfEach[order.indexOf(found.witnesses[0])] ?? [], []);
      const scope = scopes.find(({ object }) => found.generated in object);
      if (scope) found.value = attempt(() => scope.object[found.generated]);
    }
  },

  /**
   * Binds a name to what the survey found, and says what that is. A variable has only its present value
   * until the driver gets into its scope.
   * @param {string} key
   * @param {string} name
   * @param {string} place
   */
  bindFound(key, name, place) {
    passingNames.push(key);
    if (place === "$all") {
      const all = sortedBy(survey.instances.get(name) ?? [], (object) => describe(object, 1));
      bindName(key, { get: () => all.slice() });
      return { kind: "object", className: name };
    }
    const rivals = narrow(meaningsOf(name), place);
    if (rivals.length > 1) bindAmbiguity(key, rivals);
    if (rivals.length !== 1) return { kind: rivals.length > 0 ? "ambiguous" : "" };
    const [{ kind, value, binding, generated, witnesses }] = rivals;
    bindName(key, binding ?? { get: () => value });
    const object = kind === "field" ? survey.held.find((held) => held.name === generated)?.value : value;
    return { kind, generated, witnesses: witnesses.slice(0, 3), className: kind === "field" || kind === "object" ? classOf(object) : "" };
  },

  bindName,

  /** Calls a witness for the driver, which steps into it and ends it before its first line. @param {number} index */
  enter(index) {
    const { fn } = survey.witnesses[index];
    const isClass = apply(functionText, fn, []).startsWith("class");
    // eslint-disable-next-line no-debugger
    debugger;
    return isClass ? new /** @type {any} */ (fn)() : fn({}, {}, {});
  },

  /** @param {string[]} lexicalNames */
  knownNames: (lexicalNames) => [...gameVariables(lexicalNames).keys(), ...survey.found.map(({ name }) => name)],

  /** @type {(lexicalNames: string[], depth: number) => string} */
  listVariables(lexicalNames, depth) {
    const walk = { left: mostValues, path: [], items: depth > 1 ? mostItems : 16 };
    const scenes = survey.found.filter(({ name }) => hasOwn(sceneRoots, name));
    const members = [...gameVariables(lexicalNames)].map(([name, value]) => `${stringify(name)}:${describe(ownPart(value), isLibrarys(value) ? 0 : depth, walk)}`);
    for (const rivals of Map.groupBy(scenes, ({ name }) => name).values()) {
      label(rivals);
      for (const found of rivals) members.push(`${stringify(rivals.length > 1 ? found.label : found.name)}:${describe(summarise(found.name, found.value), 1)}`);
    }
    return `{${members}}`;
  },

  /** Returns the shortest path to an object from the game's variables, or null. @type {(lexicalNames: string[], object: any) => string | null} */
  pathTo(lexicalNames, object) {
    const paths = new Map([...gameVariables(lexicalNames)].map(([name, value]) => [value, name]));
    for (const [value, path] of paths) {
      if (value === object) return path;
      if (typeof value !== "object" || !value || ArrayBuffer.isView(value) || paths.size > mostValues) continue;
      for (const [key, inner] of fieldsOf(value)) if (!paths.has(inner)) paths.set(inner, /^[A-Za-z_$][\w$]*$/.test(key) ? `${path}.${key}` : `${path}[${/^\d+$/.test(key) ? key : stringify(key)}]`);
    }
    return null;
  },
};
