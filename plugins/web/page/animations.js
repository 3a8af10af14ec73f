// CSS and Web Animations. The browser's own timeline stands still, and each frame moves every animation on.
// The browser would fire their events when it next rendered, so they are made here.

/** @type {Map<any, {phase: string, iteration: number}>} the animations that were under way in the last frame */
const animations = new Map();
/** @type {WeakSet<Animation>} */
const heardAnimations = new WeakSet();

/**
 * @param {any} animation
 * @param {string} change run, start, iteration, end or cancel
 */
function announce(animation, change) {
  const { effect, animationName, transitionProperty: propertyName } = animation;
  const { activeDuration = 0 } = effect?.getComputedTiming() ?? {};
  const details = { bubbles: true, animationName, propertyName, pseudoElement: effect?.pseudoElement ?? "", elapsedTime: change === "end" ? activeDuration / 1000 : 0 };
  const target = effect?.target;
  if (target && propertyName && change !== "iteration") later(() => fireWithOldName(target, TransitionEvent, "transition" + change, details));
  if (target && animationName && change !== "run") later(() => fireWithOldName(target, AnimationEvent, "animation" + change, details));
  const type = { end: "finish", cancel: "cancel" }[change];
  if (type) later(() => fire(animation, new AnimationPlaybackEvent(type)));
}

/** @type {Record<string, string>} the browser calls the listeners of these names only for its own events */
const oldNames = { transitionend: "webkitTransitionEnd", animationend: "webkitAnimationEnd", animationstart: "webkitAnimationStart", animationiteration: "webkitAnimationIteration" };
/** @type {WeakMap<object, Set<string>>} which of those events each target listens for, by their standard names */
const standardListeners = new WeakMap();

/**
 * @param {Element} target
 * @param {any} Kind
 * @param {string} type
 * @param {object} details
 */
function fireWithOldName(target, Kind, type, details) {
  fire(target, new Kind(type, details));
  if (oldNames[type] && !standardListeners.get(target)?.has(type)) fire(target, new Kind(oldNames[type], details));
}

/** @param {any} animation */
function noteAnimation(animation) {
  if (animations.has(animation)) return;
  animations.set(animation, { phase: "", iteration: 0 });
  if (!heardAnimations.has(animation)) intercept(animation, "finish cancel", (event) => event.stopImmediatePropagation());
  heardAnimations.add(animation);
}

/** @param {any} animation */
function phaseOf({ playState, currentTime, effect }) {
  if (playState === "idle" || playState === "finished") return playState;
  return currentTime < (effect?.getTiming().delay ?? 0) ? "waiting" : "active";
}

function findAnimations() {
  for (const root of roots) {
    for (const animation of root.getAnimations()) if (animation.playState !== "finished") noteAnimation(animation);
  }
}

/** @param {number} elapsed */
function advanceAnimations(elapsed) {
  for (const [animation, was] of animations) {
    if (animation.playState === "running" && typeof animation.currentTime === "number") {
      const time = animation.currentTime + elapsed * animation.playbackRate;
      const end = animation.playbackRate > 0 ? animation.effect?.getComputedTiming().endTime : 0;
      if (animation.playbackRate > 0 ? time >= end - 1e-3 : animation.playbackRate < 0 && time <= 0) animation.finish();
      else animation.currentTime = time;
      isLayoutStale = true;
    }
    const phase = phaseOf(animation);
    const iteration = animation.effect?.getComputedTiming().currentIteration ?? 0;
    if (!was.phase && phase !== "idle") announce(animation, "run");
    if (was.phase !== "active" && (phase === "active" || phase === "finished")) announce(animation, "start");
    else if (phase === "active" && iteration !== was.iteration) announce(animation, "iteration");
    if (phase === "idle" || phase === "finished") {
      announce(animation, phase === "idle" ? "cancel" : "end");
      animations.delete(animation);
    }
    was.phase = phase;
    was.iteration = iteration;
  }
}

function installAnimations() {
  const changes = "animationstart animationiteration animationend animationcancel transitionrun transitionstart transitionend transitioncancel";
  intercept(realm, changes, (event) => event.stopImmediatePropagation());
  replace(EventTarget.prototype, "addEventListener", (self, args, real) => {
    if (self && hasOwn(oldNames, args[0])) standardListeners.set(self, (standardListeners.get(self) ?? new Set()).add(args[0]));
    return apply(real, self ?? realm, args);
  });
  replace(Element.prototype, "animate", (self, args, real) => {
    const animation = apply(real, self, args);
    noteAnimation(animation);
    return animation;
  });
  for (const name of ["play", "reverse"]) replace(Animation.prototype, name, (self, args, real) => (apply(real, self, args), noteAnimation(self)));
  replaceProperty(Animation.prototype, "ready", (self) => resolvedLater(self));
  replaceProperty(Animation.prototype, "pending", () => false);

  // One that begins in a frame is first moved in the next, as in a browser.
  eachFrame("beforeDraw", () => animations.size > 0 && advanceAnimations(1000 / settings.fps));
  eachFrame("afterDraw", () => (core.hasGameRun || isLayoutStale) && findAnimations());
}
