// What every other part stands on: the shared state, and ways to stand in for the browser's functions.

/** @type {any} */
const realm = globalThis;
const isWorker = !realm.document;
const { apply, construct, defineProperty, getOwnPropertyDescriptor, getPrototypeOf, ownKeys } = Reflect;
const { hasOwn, is: isSame, keys: keysOf } = Object;
const { isArray } = Array;
const { stringify, parse: parseJSON } = JSON;
const { abs, floor, imul, max, min } = Math;
const { addEventListener: addListener, dispatchEvent: dispatch } = EventTarget.prototype;
const functionText = Function.prototype.toString;
const realNow = performance.now.bind(performance);
/** @type {(run: Task, delay: number) => number} */
const realTimeout = realm.setTimeout.bind(realm);
const clearRealTimeout = realm.clearTimeout.bind(realm);
const realFrame = realm.requestAnimationFrame?.bind(realm);
const microtask = realm.queueMicrotask.bind(realm);
const postTask = realm.scheduler.postTask.bind(realm.scheduler);

/** Marks what this document or worker has under way, which ends with it. */
const owner = {};
const nothing = () => {};

/** @returns {Core | undefined} that of the page of which this is a same-origin frame */
function parentCore() {
  try {
    return !isWorker && realm.parent !== realm ? realm.parent.__playhead?.core : undefined;
  } catch {
    return undefined;
  }
}

/** @type {Core} */
const core = parentCore() ?? {
  frame: settings.carried.frame,
  now: (settings.carried.frame * 1000) / settings.fps,
  readings: 0,
  isIdle: false,
  isInFrame: false,
  isHalted: false,
  random: new Int32Array(settings.carried.random),
  hash: 0,
  lastID: 0,
  timers: [],
  timerDepth: 0,
  painters: new Map(),
  hooks: [],
  jobs: [],
  unfinished: 0,
  rounds: 0,
  wake: null,
  hasGameRun: true,
  hasBrowserTasks: true,
  isAlwaysCaughtUp: isWorker,
  onActivity: null,
  afterTask: null,
  onFrameAdded: null,
  faults: [],
  seenErrors: new Set(settings.carried.seenErrors),
  repeatedErrors: 0,
  isHeard: true,
  notes: [],
  hazards: new Set(),
  destination: "",
  input: { pad: [], axes: [], text: "", dx: 0, dy: 0, isTap: false },
  onDraw: null,
};

/**
 * Replaces a method, if there is one, and keeps its place, name and length.
 * @param {any} holder
 * @param {string} name
 * @param {(self: any, args: any[], real: Function) => any} standIn
 */
function replace(holder, name, standIn) {
  const real = holder?.[name];
  if (typeof real !== "function") return;
  holder[name] = new Proxy(real, { apply: (_, self, args) => standIn(self, args, real) });
}

/**
 * Replaces the getter of a property, and its setter if one is given.
 * @param {any} holder
 * @param {string} name
 * @param {((self: any, real: () => any) => any) | null} get
 * @param {(self: any, value: any, real: (value: any) => void) => void} [set]
 */
function replaceProperty(holder, name, get, set) {
  /** @type {any} */
  const real = holder && getOwnPropertyDescriptor(holder, name);
  if (!real) return;
  const property = { ...real };
  if (get) {
    property.get = function () {
      return get(this, () => apply(real.get, this, []));
    };
  }
  if (set) {
    property.set = function (/** @type {any} */ value) {
      set(this, value, (given) => apply(real.set, this, [given]));
    };
  }
  defineProperty(holder, name, property);
}

/**
 * Replaces what `new` does for a class, if there is one.
 * @param {string} name
 * @param {(make: (args: any[]) => any, args: any[]) => any} standIn
 */
function replaceClass(name, standIn) {
  if (!realm[name]) return;
  realm[name] = new Proxy(realm[name], {
    construct: (real, args, target) => standIn((given) => construct(real, given, target), args),
  });
}

/**
 * Listens ahead of the game, for the browser's own events.
 * @param {EventTarget} target
 * @param {string} types with spaces between them
 * @param {(event: any) => void} listener
 */
function intercept(target, types, listener) {
  const trusted = (/** @type {Event} */ event) => void (event.isTrusted && listener(event));
  const attach = () => types.split(" ").forEach((type) => apply(addListener, target, [type, trusted, { capture: true, passive: false }]));
  if (target === realm) windowListeners.push(attach);
  attach();
}

/** @type {Task[]} each adds listeners again, as document.open removes them */
const windowListeners = [];

/**
 * @param {any} target
 * @param {string | Event} event
 */
const fire = (target, event) => apply(dispatch, target, [typeof event === "string" ? new Event(event) : event]);

/**
 * @param {Hook["when"]} when
 * @param {() => void} run
 */
const eachFrame = (when, run) => void core.hooks.push({ owner, when, run });

/** Adds a number or a string to the frame's digest. @param {unknown} value */
function mix(value) {
  if (typeof value === "number") {
    core.hash = imul(core.hash ^ (value * 256), 0x01000193) + 1 | 0;
  } else if (typeof value === "string") {
    for (let i = min(value.length, 256); i-- > 0; ) core.hash = imul(core.hash ^ value.charCodeAt(i), 0x01000193);
  }
}

/** A slice ends once it has half as many, so that only a frame which says as much by itself loses any. */
const mostNotes = 2000;

/**
 * Adds a line to a list of the next result.
 * @param {string} list
 * @param {string} line
 */
function note(list, line) {
  if (!core.isHeard || core.notes.length > mostNotes) return;
  core.notes.push(core.notes.length < mostNotes ? [list, line.slice(0, 2000)] : ["log", "(the rest of this frame's lines are left out)"]);
}
