// Clocks, timers and random numbers.

/** The core's time at which this document began. */
let timeOrigin = core.now;

/** A game that waits in a loop for time to pass reads the clock this often, and then sees it creep. */
const freeReadings = 2000;

function readClock() {
  if (!core.isIdle && ++core.readings > freeReadings) core.now += 0.002;
  return core.now;
}

const pageTime = () => readClock() - timeOrigin;
const dateNow = () => floor(settings.epoch + readClock() + 1e-6);

/**
 * @param {number} delay
 * @param {Task} run
 */
function after(delay, run, id = ++core.lastID) {
  const depth = core.timerDepth + 1;
  // As in a browser, timers that set timers are slowed, so a frame holds only so many.
  const due = core.now + max(delay, depth > 5 ? 4 : 0);
  const { timers } = core;
  let [low, high] = [0, timers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (timers[middle].due <= due) low = middle + 1;
    else high = middle;
  }
  timers.splice(low, 0, { id, due, depth, owner, run });
  core.onActivity?.();
  return id;
}

/** @param {any} id */
function cancelTimer(id) {
  const index = core.timers.findIndex((timer) => timer.id === +id);
  if (index >= 0) core.timers.splice(index, 1);
}

function installTimers() {
  const evaluate = realm.eval;
  /** @type {(handler: any, args: any[]) => Task} */
  const taskOf = (handler, args) => (typeof handler === "function" ? () => apply(handler, realm, args) : () => evaluate(String(handler)));
  replace(realm, "setTimeout", (_, [handler, delay, ...args]) => after(delay | 0, taskOf(handler, args)));
  replace(realm, "setInterval", (_, [handler, delay, ...args]) => {
    const [id, task] = [++core.lastID, taskOf(handler, args)];
    let due = core.now;
    /** @type {() => number} */
    const again = () => after((due = max(due + max(delay | 0, 1), core.now)) - core.now, () => (again(), task()), id);
    return again();
  });
  replace(realm, "requestIdleCallback", (_, [run]) => {
    return after(1000 / settings.fps, () => {
      const end = core.now + 1;
      run({ didTimeout: false, timeRemaining: () => max(end - (core.now += 0.01), 0) });
    });
  });
  for (const name of ["clearTimeout", "clearInterval", "cancelIdleCallback"]) replace(realm, name, (_, [id]) => cancelTimer(id));
  for (const name of ["requestAnimationFrame", "webkitRequestAnimationFrame"]) {
    replace(realm, name, (self, args, real) => {
      if (typeof args[0] !== "function") return apply(real, self, args); // for its error
      const painter = args[0];
      core.painters.set(++core.lastID, { owner, run: (time) => painter(time - timeOrigin) });
      core.onActivity?.();
      return core.lastID;
    });
  }
  for (const name of ["cancelAnimationFrame", "webkitCancelAnimationFrame"]) replace(realm, name, (_, [id]) => void core.painters.delete(+id));
  const wait = (delay = 0) => new Promise((resolve) => after(delay, () => resolve(undefined)));
  replace(realm.Scheduler.prototype, "postTask", (_, [run, options]) => wait(options?.delay).then(() => (options?.signal?.throwIfAborted(), run())));
  replace(realm.Scheduler.prototype, "yield", () => wait());
  replace(AbortSignal, "timeout", (_, [delay]) => {
    const controller = new AbortController();
    after(delay, () => controller.abort(new DOMException("signal timed out", "TimeoutError")));
    return controller.signal;
  });
}

function installClocks() {
  Date.now = function now() {
    return dateNow();
  };
  Date.prototype.constructor = realm.Date = new Proxy(Date, {
    construct: (real, args, target) => construct(real, args.length > 0 ? args : [dateNow()], target),
    apply: (real) => String(new real(dateNow())),
  });
  Performance.prototype.now = function now() {
    return pageTime();
  };
  replaceProperty(Performance.prototype, "timeOrigin", () => settings.epoch + timeOrigin);
  replaceProperty(Performance.prototype, "memory", () => undefined);
  replaceProperty(Event.prototype, "timeStamp", () => core.now - timeOrigin);
  replaceProperty(realm.AnimationTimeline?.prototype, "currentTime", () => core.now - timeOrigin);
  replaceProperty(Intl.DateTimeFormat.prototype, "format", (_, real) => (date = dateNow()) => real()(date));
  replace(realm.Temporal?.Now, "instant", () => realm.Temporal.Instant.fromEpochMilliseconds(dateNow()));
}

/** Returns 32 bits from the sfc32 generator. */
function randomBits() {
  const state = core.random;
  const sum = (state[0] + state[1] + state[3]++) | 0;
  state[0] = state[1] ^ (state[1] >>> 9);
  state[1] = state[2] + (state[2] << 3);
  state[2] = ((state[2] << 21) | (state[2] >>> 11)) + sum;
  return sum >>> 0;
}

function installRandom() {
  Math.random = () => randomBits() / 2 ** 32;
  replace(Crypto.prototype, "getRandomValues", (self, args, real) => {
    const { buffer, byteOffset, byteLength } = apply(real, self, args);
    new Uint8Array(buffer, byteOffset, byteLength).forEach((_, i, bytes) => (bytes[i] = randomBits()));
    return args[0];
  });
  replace(Crypto.prototype, "randomUUID", () => "xxxxxxxx-xxxx-4xxx-8xxx-xxxxxxxxxxxx".replace(/x/g, () => (randomBits() & 15).toString(16)));
}
