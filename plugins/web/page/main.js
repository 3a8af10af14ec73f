// Takes over this realm, and gives the driver its ways in.

/** A slice of frames ends after this many real milliseconds, so that the driver can stop. */
const sliceTime = 250;

function digest() {
  for (const bits of core.random) mix(bits / 256);
  mix(core.timers.length);
  mix(core.painters.size);
  const sum = core.hash >>> 0;
  core.hash = 0;
  return sum;
}

/**
 * Returns what has happened since the last report.
 * @param {number[]} digests one for each frame
 * @param {number[]} costs
 * @param {Value[]} [values]
 */
function report(digests, costs, values) {
  const { destination, repeatedErrors } = core;
  core.isIdle = true;
  core.isInFrame = false;
  core.repeatedErrors = 0;
  /** @type {Carried | undefined} */
  const carried = destination ? { frame: core.frame, random: [...core.random], seenErrors: [...core.seenErrors] } : undefined;
  return { digests, costs, values, repeatedErrors, destination, carried, areNamesStale, spentSites: spentSites.splice(0), faults: core.faults.splice(0), notes: core.notes.splice(0) };
}

/** Finishes frame 0. */
async function boot() {
  await loaded;
  await turn();
  core.isInFrame = true;
  await runTimers(core.now);
  await endFrame();
  return report([digest()], [realNow()]);
}

/** @param {Look[]} looks */
const tryLooks = (looks) => looks.map(({ id, depth }) => tryValue(() => evaluate(id), depth));

/** Runs frames until something needs the driver. @param {Slice} slice */
async function run({ frames, input, isHeard, isTimed, looks }) {
  await turn(); // the last event of the input may have paused
  Object.assign(core, { input, isHeard, isInFrame: true, hasGameRun: true });
  const [digests, costs, end] = [/** @type {number[]} */ ([]), /** @type {number[]} */ ([]), realNow() + sliceTime];
  for (;;) {
    const began = isTimed ? realNow() : 0;
    core.isIdle = false;
    await runFrame((++core.frame * 1000) / settings.fps);
    core.isIdle = true;
    const now = realNow();
    if (isTimed) costs.push(now - began);
    digests.push(digest());
    if (areNamesStale || core.destination) return report(digests, costs);
    reviewWrites();
    const values = tryLooks(looks);
    const isNews = values.some(({ json, isTrue, error }, i) => (looks[i].isCondition ? isTrue || (error ?? "") !== looks[i].was : (json ?? error) !== looks[i].was));
    const isFull = core.faults.length + spentSites.length > 0 || core.notes.length >= mostNotes / 2;
    if (isNews || isFull || digests.length === frames || now > end) return report(digests, costs, values);
  }
}

/** Follows an edit. */
async function rest() {
  await turn();
  await awaitJobs();
  await turn();
  return report([], []);
}

/** Lays the page out, which asks for the images and fonts that a picture needs. */
async function preparePicture() {
  forgetPaint();
  if (document.fonts.status === "loading" && hasLoaded) await document.fonts.ready;
}

installBeats();
installClocks();
installTimers();
installRandom();
installFaults();
installLoads();
installChannels();
installWorkers();
installCanvas();
if (isWorker) {
  serveParent();
} else {
  installAnimations();
  installDocument();
  installSound();
  installInput();
  if (realm.parent === realm) for (const [key, value] of Object.entries(settings.storage ?? {})) localStorage.setItem(key, typeof value === "string" ? value : stringify(value));
}

defineProperty(realm, "__playhead", {
  value: {
    core,
    // For the scripts that the server has rewritten.
    importInTurn,
    noteModule,
    // For the driver.
    boot,
    run,
    tryLooks,
    rest,
    turn,
    preparePicture,
    locate,
    /** @param {VirtualInput} input @param {boolean} isHeard */
    expectInput: (input, isHeard) => (Object.assign(core, { input, isHeard }), { isLocked: lockedElement !== null, isTapCancelled }),
    halt: () => ((core.isHalted = true), report([], [])),
    takeNotes: () => core.notes.splice(0),
    /** @param {boolean} isLast no more will be told of */
    noteThrow: (isLast) => void ((core.hasBrowserTasks = true), (core.isAlwaysCaughtUp ||= isLast)),
    hazards: () => [...core.hazards],
    ...expressions,
    ...surveying,
    ...watching,
    ...pixelWatching,
  },
});
for (const name of ownKeys(realm)) builtInNames.add(name);
