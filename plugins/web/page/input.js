// The input that a headless browser cannot be given, and what keeps the rest from depending on real time.

/** The key that the driver releases after moving the mouse, so that the browser does not wait to render first. */
const flushKey = "Playhead";

/** @type {Element | null} */
let lockedElement = null;
/** @type {{x: number, y: number, over: Element | null} | null} */
let pointer = null;
let isTapCancelled = false;

/** Reports whether the page has put another element under a mouse that stood still. */
function hasHoverMoved() {
  if (!pointer || lockedElement) return false;
  const was = pointer.over;
  pointer.over = document.elementFromPoint(pointer.x, pointer.y);
  return pointer.over !== was;
}

/** @param {Element | null} element */
function lockPointer(element) {
  return new Promise((resolve) => {
    later(() => {
      const changes = lockedElement !== element;
      lockedElement = element;
      if (changes) fire(document, new Event("pointerlockchange", { bubbles: true }));
      resolve(undefined);
    });
  });
}

function installMouse() {
  replace(Element.prototype, "requestPointerLock", (self) => lockPointer(self));
  replace(Document.prototype, "exitPointerLock", () => void lockPointer(null));
  replaceProperty(Document.prototype, "pointerLockElement", () => lockedElement);
  /** @type {(axis: "dx" | "dy") => Parameters<typeof replaceProperty>[2]} */
  const movement = (axis) => (self, real) => (!self.isTrusted ? real() : self.type.endsWith("move") ? core.input[axis] : 0);
  replaceProperty(MouseEvent.prototype, "movementX", movement("dx"));
  replaceProperty(MouseEvent.prototype, "movementY", movement("dy"));
  replaceProperty(MouseEvent.prototype, "screenX", (self, real) => (self.isTrusted ? self.clientX : real()));
  replaceProperty(MouseEvent.prototype, "screenY", (self, real) => (self.isTrusted ? self.clientY : real()));

  intercept(realm, "pointerover pointerenter pointermove pointerdown pointerup", (event) => {
    if (core.input.isTap && event.pointerType === "mouse") event.stopImmediatePropagation(); // the finger has had these
  });
  intercept(realm, "pointermove mousemove pointerdown mousedown pointerup mouseup click auxclick dblclick contextmenu wheel", (event) => {
    core.isIdle = false;
    isLayoutStale = true;
    if (event.type === "mousemove") pointer = { x: event.clientX, y: event.clientY, over: event.target };
    if (event.type === "wheel") wantsRendering = true;
    if (!lockedElement || event.target === lockedElement) return;
    event.stopImmediatePropagation();
    fire(lockedElement, new event.constructor(event.type, event));
  });
  // The browser also fires these when it renders, for a mouse that stands still.
  intercept(realm, "pointerout pointerleave pointerover pointerenter mouseout mouseleave mouseover mouseenter", (event) => {
    if (core.isInFrame) renderEvents.set(`~${String(renderEvents.size).padStart(4)}`, hold(event));
  });
}

/** The browser makes gestures of touches by real time. None is left to it, and the driver clicks after a tap. */
function installTouch() {
  const prevent = Event.prototype.preventDefault;
  intercept(realm, "touchstart touchmove touchend", (event) => {
    core.isIdle = false;
    if (event.type === "touchstart") isTapCancelled = false;
    if (event.cancelable) apply(prevent, event, []);
  });
  replaceProperty(Event.prototype, "defaultPrevented", (self, real) => (self.isTrusted && self.type.startsWith("touch") ? isTapCancelled : real()));
  replace(Event.prototype, "preventDefault", (self, args, real) => {
    isTapCancelled ||= self?.type?.startsWith("touch");
    return apply(real, self, args);
  });
}

function installFullscreen() {
  /** @type {Element | null} */
  let shown = null;
  const show = (/** @type {Element | null} */ element) => resolvedLater().then(() => fire((shown = element) ?? document, new Event("fullscreenchange", { bubbles: true })));
  for (const name of ["requestFullscreen", "webkitRequestFullscreen", "webkitRequestFullScreen"]) replace(Element.prototype, name, show);
  for (const name of ["exitFullscreen", "webkitExitFullscreen", "webkitCancelFullScreen"]) replace(Document.prototype, name, () => show(null));
  for (const name of ["fullscreenElement", "webkitFullscreenElement"]) replaceProperty(Document.prototype, name, () => shown);
}

/** A pad is plugged in when it is first used, as in a browser. */
function installGamepad() {
  const buttonCount = 17;
  let isConnected = false;
  const gamepad = () => ({
    id: "Playhead (STANDARD GAMEPAD)",
    index: 0,
    connected: true,
    mapping: "standard",
    timestamp: core.now - timeOrigin,
    axes: [0, 1, 2, 3].map((i) => core.input.axes[i] ?? 0),
    buttons: Array.from({ length: buttonCount }, (_, i) => core.input.pad.includes(i)).map((pressed) => ({ pressed, touched: pressed, value: +pressed })),
  });
  replace(Navigator.prototype, "getGamepads", () => [isConnected ? gamepad() : null, null, null, null]);
  intercept(realm, "gamepadconnected gamepaddisconnected", (event) => event.stopImmediatePropagation());
  eachFrame("beforeDraw", () => {
    if (isConnected || core.input.pad.length + core.input.axes.length === 0) return;
    isConnected = true;
    later(() => fire(realm, Object.assign(new Event("gamepadconnected"), { gamepad: gamepad() })));
  });
}

/** @param {Element} element */
function middleOf(element) {
  const { left, top, right, bottom, width, height } = element.getBoundingClientRect();
  const [x, y] = [(max(left, 0) + min(right, innerWidth)) >> 1, (max(top, 0) + min(bottom, innerHeight)) >> 1];
  const isShown = width > 0 && height > 0 && right > 0 && bottom > 0 && left < innerWidth && top < innerHeight;
  return isShown && element.checkVisibility({ visibilityProperty: true, opacityProperty: true }) ? { x, y } : null;
}

/** Returns the middle of the element with a selector or a label, or else the labels that there are. @param {string} name */
function locate(name) {
  /** @type {any[]} */
  let selected = [];
  try {
    selected = [...document.querySelectorAll(name)];
  } catch {
    // It is a label.
  }
  const labelOf = (/** @type {any} */ element) => String(element.innerText || element.value || element.ariaLabel || element.alt || element.placeholder || "").trim();
  const shown = [...document.querySelectorAll("body *")].filter(middleOf);
  const innermost = (/** @type {Element[]} */ all) => all.filter((outer) => !all.some((inner) => inner !== outer && outer.contains(inner)));
  const wanted = name.toLowerCase();
  const found = [
    ...selected.filter(middleOf),
    ...innermost(shown.filter((element) => labelOf(element).toLowerCase() === wanted)),
    ...innermost(shown.filter((element) => labelOf(element).toLowerCase().includes(wanted))),
  ];
  const isOnTop = (/** @type {Element} */ element, { x, y } = middleOf(element) ?? { x: 0, y: 0 }) => element.contains(document.elementFromPoint(x, y));
  const best = found.find((element) => isOnTop(element)) ?? found[0];
  return best ? middleOf(best) : { labels: innermost(shown.filter(labelOf)).slice(0, 12).map((element) => labelOf(element).slice(0, 30)) };
}

function installInput() {
  intercept(realm, "keydown keyup", (event) => {
    if (event.key === flushKey) return event.stopImmediatePropagation();
    core.isIdle = false;
    isLayoutStale = true; // it may scroll
    if (event.key === "Escape" && lockedElement) lockPointer(null);
  });
  installMouse();
  installTouch();
  installFullscreen();
  installGamepad();
  replaceProperty(Navigator.prototype, "hardwareConcurrency", () => 4);
  replaceProperty(Navigator.prototype, "onLine", () => true);
}
