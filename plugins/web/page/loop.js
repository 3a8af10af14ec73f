// The event loop that the game sees. Whatever the browser does in its own time is a job. The game's next
// task runs only when every job has finished, and hears of them in the order in which they began, so
// nothing depends on how fast the machine is.

/** How often in a frame the news of jobs may start more jobs. The rest wait for the next frame. */
const mostRounds = 64;
/** Real milliseconds after which jobs are no longer waited for. */
const jobPatience = 15000;

/** @param {string} what */
function begin(what) {
  /** @type {Job} */
  const job = { what, owner, isDone: false, isLate: false, tasks: [] };
  core.jobs.push(job);
  core.unfinished++;
  core.onActivity?.();
  return job;
}

/**
 * @param {Job | undefined} job
 * @param {Task[]} tasks that tell the game
 */
function finish(job, ...tasks) {
  if (job?.isLate) tasks.forEach(later);
  if (!job || job.isDone) return;
  job.isDone = true;
  job.tasks = tasks;
  if (--core.unfinished === 0) core.wake?.();
}

/** Runs a task after those that are waiting. @param {Task} task */
const later = (task) => finish(begin(""), task);

/** Keeps an event from the game for now, and returns the task that delivers it. @param {Event} event */
function hold(event) {
  const target = event.eventPhase === event.AT_TARGET ? event.currentTarget : event.composedPath()[0];
  event.stopImmediatePropagation();
  // Only one that was fired at a node can be fired again.
  const again = !(/** @type {any} */ (target).nodeType) ? new /** @type {any} */ (event.constructor)(event.type, event) : event;
  return () => fire(target, again);
}

/**
 * Returns a promise that settles as another does, but in its turn.
 * @param {string} what
 * @param {Promise<any>} promise
 * @returns {Promise<any>}
 */
function inTurn(what, promise) {
  const job = begin(what);
  return new Promise((resolve, reject) => {
    promise.then(
      (value) => finish(job, () => resolve(value)),
      (error) => finish(job, () => reject(error)),
    );
  });
}

/** @param {any} [value] */
const resolvedLater = (value) => new Promise((resolve) => later(() => resolve(value)));

/** Lets the browser run the microtasks, and the tasks that it has queued. */
const turn = () => (core.isHalted ? new Promise(nothing) : postTask(nothing));

// Between its own tasks the browser rasterises every canvas, and renders. It also runs the microtasks after
// each listener of one event, so an event with many listeners lets many of the game's tasks share one of its own.
const beatsPerEvent = 500;
const beats = new MessageChannel();
const postBeats = beats.port2.postMessage.bind(beats.port2);
let beatsLeft = 0;
/** @type {((value?: unknown) => void) | null} */
let onBeat = null;

function installBeats() {
  for (let i = 0; i < beatsPerEvent; i++) {
    beats.port1.addEventListener("message", (event) => {
      const resolve = onBeat;
      beatsLeft = resolve ? beatsLeft - 1 : 0;
      if (!resolve) event.stopImmediatePropagation();
      onBeat = null;
      if (!core.isHalted) resolve?.();
    });
  }
  beats.port1.start();
  replaceProperty(realm, "event", (_, real) => (real()?.target === beats.port1 ? undefined : real()));
}

/** Lets the browser run the microtasks. */
function beat() {
  if (beatsLeft === 0) (beatsLeft = beatsPerEvent), postBeats(0);
  return new Promise((resolve) => (onBeat = resolve));
}

/** Reports whether the browser may have a task for the game: a posted message, or an unhandled rejection. */
const isBehind = () => core.hasBrowserTasks || core.isAlwaysCaughtUp;

/** Lets the browser run its own tasks. */
async function catchUp() {
  core.hasBrowserTasks = false;
  core.hasGameRun = true;
  await turn();
  await turn();
}

/** Runs the game's code with nothing of ours to catch its errors. @param {Task} task */
async function perform(task) {
  core.hasGameRun = true;
  microtask(task);
  await beat();
  core.afterTask?.();
}

function giveUpOnJobs() {
  for (const job of core.jobs.filter(({ isDone }) => !isDone)) {
    core.hazards.add(`${job.what} took over ${jobPatience / 1000} s, and was no longer waited for`);
    finish(job);
    job.isLate = true;
  }
}

async function awaitJobs() {
  while (core.unfinished > 0) {
    const timeout = realTimeout(giveUpOnJobs, jobPatience);
    await new Promise((wake) => (core.wake = () => wake(null)));
    clearRealTimeout(timeout);
    await turn(); // the game's own listeners may follow ours, and begin more
  }
}

/** Tells the game of every job. */
async function settle() {
  for (; core.jobs.length > 0 && core.rounds < mostRounds; core.rounds++) {
    for (let left = core.jobs.length; left > 0; left--) {
      if (core.unfinished > 0) await awaitJobs();
      for (const task of core.jobs.shift()?.tasks ?? []) {
        await perform(task);
        if (core.unfinished > 0) await awaitJobs();
      }
    }
  }
  if (core.unfinished > 0) await awaitJobs();
}

/** @param {number} time */
function isTimerDue(time) {
  const rounding = 1e-6;
  return core.timers.length > 0 && core.timers[0].due <= time + rounding;
}

/** Runs the timers that are due by a time, and moves the clock there. @param {number} time */
async function runTimers(time) {
  if (core.jobs.length > 0) await settle();
  while (isTimerDue(time)) {
    const timer = /** @type {Timer} */ (core.timers.shift());
    core.now = max(core.now, timer.due);
    core.timerDepth = timer.depth;
    await perform(timer.run);
    core.timerDepth = 0;
    if (core.jobs.length > 0) await settle();
  }
  core.now = max(core.now, time);
}

/** @param {Hook["when"]} when */
function runHooks(when) {
  for (const hook of core.hooks) if (hook.when === when) hook.run();
}

/** Runs one frame, which ends at a time. @param {number} time */
async function runFrame(time) {
  core.rounds = core.readings = 0;
  // Most frames have no job and many no timer, and then a wait for nothing would be most of their cost.
  if (core.jobs.length > 0 || isTimerDue(time)) await runTimers(time);
  else core.now = max(core.now, time);
  runHooks("beforeDraw");
  if (core.jobs.length > 0) await settle();
  const { lastID, now } = core;
  for (const [id, painter] of core.painters) {
    if (id > lastID) break;
    core.painters.delete(id);
    await perform(() => painter.run(now));
    if (core.jobs.length > 0) await settle();
  }
  const rest = endFrame();
  if (rest) await rest;
}

/** Returns a promise only if there is something to wait for. */
function endFrame() {
  runHooks("afterDraw");
  core.hasGameRun = false;
  return isBehind() || core.jobs.length > 0 ? drain() : null;
}

async function drain() {
  if (isBehind()) await catchUp();
  if (core.jobs.length === 0) return;
  await settle();
  if (isBehind()) await catchUp();
}

/** Drops all that a frame's document had under way. */
function retire() {
  const isOthers = (/** @type {{owner: object}} */ thing) => thing.owner !== owner;
  core.timers = core.timers.filter(isOthers);
  core.hooks = core.hooks.filter(isOthers);
  for (const [id, painter] of core.painters) if (!isOthers(painter)) core.painters.delete(id);
  for (const job of core.jobs.filter((job) => !isOthers(job))) {
    finish(job);
    job.tasks = [];
  }
}
