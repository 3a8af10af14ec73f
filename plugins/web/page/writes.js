// Who writes a value. Each field on its path gets a setter. What cannot have one, such as a variable, is
// seen from breakpoints that the driver puts on the lines that may write it: the sites.

/** How often a site may turn out to write something else before it is given up, in all and within a frame. */
const [mostMisses, mostHits] = [40, 400];

/** @type {WeakMap<object, Map<string, {listeners: Set<Watcher>, set: Function, remove: Task}>>} */
const traps = new WeakMap();
/** @type {Watcher[]} */
const watchers = [];
/** @type {number[]} */
const spentSites = [];
/** @type {Write[]} the last that were found */
const writes = [];
let mostWrites = 0;

/** @param {Write} write */
function keepWrite(write) {
  if (writes.push(write) > mostWrites) writes.shift();
}

/**
 * Gives a field a setter that tells its listeners, if it can have one.
 * @param {any} holder
 * @param {string} key
 */
function trapOf(holder, key) {
  const own = getOwnPropertyDescriptor(holder, key);
  const known = traps.get(holder)?.get(key);
  if (known && known.set === own?.set) return known;
  let real = own;
  for (let link = holder; !real && (link = getPrototypeOf(link)); ) real = getOwnPropertyDescriptor(link, key);
  if (!real || !(real.set || real.writable) || ArrayBuffer.isView(holder)) return undefined;
  const { get: realGet, set: realSet } = real;
  let [value, isOwn] = [real.value, Boolean(own)];
  /** @type {Set<Watcher>} */
  const listeners = new Set();
  /** @type {(this: any, given: any) => void} */
  const set = function (given) {
    if (this !== holder && !realSet) return void defineProperty(this, key, { value: given, writable: true, enumerable: true, configurable: true });
    const told = [...listeners];
    for (const watcher of told) watcher.catchUp();
    const before = told.map((watcher) => watcher.read());
    if (realSet) apply(realSet, this, [given]);
    else if (((value = given), !isOwn)) isOwn = defineProperty(holder, key, { enumerable: true });
    told.forEach((watcher, i) => watcher.wrote(before[i]));
  };
  /** @type {(this: any) => any} */
  const get = function () {
    return realGet ? apply(realGet, this, []) : value;
  };
  if (!defineProperty(holder, key, { get, set, enumerable: own?.enumerable ?? false, configurable: true })) return undefined;
  const remove = () => {
    traps.get(holder)?.delete(key);
    if (getOwnPropertyDescriptor(holder, key)?.set !== set) return;
    if (isOwn) defineProperty(holder, key, realSet ? /** @type {PropertyDescriptor} */ (own) : { value, writable: true });
    else delete holder[key];
  };
  const trap = { listeners, set, remove };
  traps.set(holder, (traps.get(holder) ?? new Map()).set(key, trap));
  return trap;
}

/** @typedef {{value: any, json: string}} Reading */
/** @typedef {{trace: Error, old: Reading, new?: Reading, site?: number, read?: () => Reading, isOurs?: () => boolean}} Suspect a write that may be to the path */

/** @type {(value: any) => Reading} */
const readingOf = (value) => ({ value, json: describe(value, 1) });

/** Follows one path. */
class Watcher {
  /** @type {NonNullable<ReturnType<typeof trapOf>>[]} */
  links = [];
  /** @type {Suspect[]} those of this frame */
  suspects = [];
  /** @type {Map<number, number>} */
  misses = new Map();
  /** @type {Map<number, number>} */
  hits = new Map();

  /** @param {{root: number, keys: string[], changesOnly: boolean, pauses: boolean}} path whose root is a compiled expression */
  constructor({ root, keys, changesOnly, pauses }) {
    this.root = () => evaluate(root);
    this.keys = keys;
    this.changesOnly = changesOnly;
    this.pauses = pauses;
    this.last = this.read();
    this.relink();
  }

  /** @type {(root: () => any, keys: string[]) => any} */
  follow = (root, keys) => attempt(() => keys.reduce((value, key) => value?.[key], root()));
  read = (root = this.root) => readingOf(this.follow(root, this.keys));
  holder = () => this.follow(this.root, this.keys.slice(0, -1));

  /** @param {Watcher["links"]} links */
  link(links) {
    for (const trap of this.links) if (!links.includes(trap) && trap.listeners.delete(this) && trap.listeners.size === 0) trap.remove();
    for (const trap of (this.links = links)) trap.listeners.add(this);
  }

  relink() {
    const holders = this.keys.map((_, i) => this.follow(this.root, this.keys.slice(0, i)));
    this.link(holders.flatMap((holder, i) => (Object(holder) === holder && trapOf(holder, this.keys[i])) || []));
  }

  /** Sees what the last site wrote, which it now has. */
  catchUp() {
    const last = this.suspects.at(-1);
    if (last && !last.new) (last.new = last.read?.()), this.relink();
  }

  /** @param {Reading} old */
  wrote(old) {
    const isChange = !isSame(old.value, this.read().value);
    this.suspects.push({ trace: new Error(), old, new: this.read() });
    this.relink();
    if (this.pauses && !core.isIdle && (isChange || !this.changesOnly)) pauseForWrite(watchers.indexOf(this));
  }

  /**
   * A site is about to run. It returns whether to pause: for a breakpoint, or as the site is too busy to keep.
   * @param {number} site
   * @param {() => Reading} read
   * @param {() => boolean} isOurs
   * @param {boolean} isKnownAhead whether isOurs can tell before the write
   * @param {boolean} isSure whether the site always writes
   */
  visit(site, read, isOurs, isKnownAhead, isSure) {
    if (core.isIdle) return false;
    this.catchUp();
    /** @type {Suspect} */
    const suspect = { trace: new Error(), site, old: read(), read, isOurs: () => (isSure || !isSame(suspect.old.value, suspect.new?.value)) && isOurs() };
    this.suspects.push(suspect);
    const isOursNow = isKnownAhead && isOurs();
    if (!isOursNow) this.hits.set(site, (this.hits.get(site) ?? 0) + 1);
    const isSpent = (this.hits.get(site) ?? 0) > mostHits;
    if (isSpent || (this.pauses && isOursNow)) pauseCause = { watcher: watchers.indexOf(this), site, isSpent };
    return pauseCause !== null;
  }

  /** Reports whether a variable is the one at the root, by writing to it for a moment. @type {(get: () => any, set: (value: any) => void) => boolean} */
  isRoot(get, set) {
    return attempt(() => {
      const [value, token] = [get(), {}];
      if (!isSame(value, this.root())) return false;
      if (!attempt(() => (set(token), true))) return true; // a constant
      const isSeen = attempt(this.root) === token;
      set(value);
      return isSeen;
    });
  }

  /** Keeps those of the frame's suspects that wrote to the path, now that its names are bound. */
  review(isPaused = false) {
    const last = this.suspects.at(-1);
    if (isPaused && last && !last.new && isSame(last.old.value, last.read?.().value)) this.suspects.pop(); // it has yet to run
    this.catchUp();
    this.relink();
    const keep = (/** @type {Suspect} */ { trace, old, new: now = old }) => {
      this.last = now;
      if (this.pauses || (this.changesOnly && isSame(old.value, now.value))) return;
      keepWrite({ frame: core.frame, stack: String(trace.stack), old: old.json, new: now.json });
    };
    for (const suspect of this.suspects.splice(0)) {
      const { site = 0, isOurs } = suspect;
      if (!isOurs || isOurs()) keep(suspect);
      else if (this.misses.set(site, (this.misses.get(site) ?? 0) + 1).get(site) === mostMisses) spentSites.push(site);
    }
    this.hits.clear();
    const now = this.read();
    if (!isSame(now.value, this.last.value)) keep({ trace: /** @type {Error} */ ({ stack: "" }), old: this.last, new: now }); // by a line that is no site
  }
}

/** @type {{watcher: number, site: number, isSpent: boolean} | null} who has asked for a pause, and whether to give up a site */
let pauseCause = null;

/** @param {number} watcher */
function pauseForWrite(watcher) {
  pauseCause = { watcher, site: 0, isSpent: false };
  Function("debugger\n//# sourceURL=playhead:pause")(); // the debugger may be set to pass over this script
}

function reviewWrites(isPaused = false) {
  for (const watcher of watchers) watcher.review(isPaused);
  pixelWatcher?.review();
}

const watching = {
  reviewWrites,
  relink: () => watchers.forEach((watcher) => watcher.relink()),
  takeWrites: () => writes.splice(0),

  takePauseCause() {
    const cause = pauseCause;
    pauseCause = null;
    return cause;
  },

  /**
   * Replaces what is watched.
   * @param {{root: number, keys: string[], changesOnly: boolean, pauses: boolean}[]} paths
   * @param {number} limit
   */
  watch(paths, limit) {
    for (const watcher of watchers.splice(0)) watcher.link([]);
    watchers.push(...paths.map((path) => new Watcher(path)));
    writes.length = 0;
    mostWrites = limit;
    core.afterTask = paths.length > 0 ? () => watchers.forEach((watcher) => watcher.catchUp()) : null;
  },

  /** A site that assigns to a variable with the root's name. @type {(watcher: number, site: number, isSure: boolean, get: () => any, set: (value: any) => void) => boolean} */
  variableSite(index, site, isSure, get, set) {
    const watcher = watchers[index];
    return watcher.visit(site, () => watcher.read(get), () => watcher.isRoot(get, set), true, isSure);
  },

  /** A site that assigns to a field with the name of the last key, which may have no setter yet. @type {(watcher: number, site: number, isSure: boolean, getHolder: () => any) => boolean} */
  fieldSite(index, site, isSure, getHolder) {
    const [watcher, holder] = [watchers[index], attempt(getHolder)];
    const key = String(watcher.keys.at(-1));
    if (Object(holder) !== holder) return false;
    const [weak, isTrapped] = [new WeakRef(holder), traps.get(holder)?.has(key)];
    return watcher.visit(site, () => readingOf(weak.deref()?.[key]), () => !isTrapped && weak.deref() === watcher.holder(), true, isSure);
  },

  /** A site that changes some list, which may be the one on the path. @type {(watcher: number, site: number) => boolean} */
  listSite(index, site) {
    const watcher = watchers[index];
    return watcher.visit(site, watcher.read, () => true, false, false);
  },
};
