// The document: what its elements load, its events, and what the browser works out as it renders.

/** @type {WeakMap<Element, Job>} */
const elementJobs = new WeakMap();
/** @type {WeakSet<Element>} those that have our listeners */
const heardElements = new WeakSet();
/** @type {WeakSet<Element>} */
const madeScripts = new WeakSet();
/** @type {(Document | ShadowRoot)[]} */
const roots = [];
/** Something that decides the layout may have changed in this frame. */
let isLayoutStale = true;
let hasLoaded = false;

/** Begins the job of an element's load, in place of any earlier one. @param {any} element */
function expectLoad(element) {
  finish(elementJobs.get(element));
  elementJobs.set(element, begin(`the load of <${element.localName}> ${String(element.src ?? element.href).slice(0, 80)}`));
  if (heardElements.has(element)) return;
  heardElements.add(element);
  intercept(element, "load error", (event) => {
    isLayoutStale ||= element.isConnected;
    const job = elementJobs.get(element);
    // A script has just run, and loaders count on hearing so before the next does.
    if (element.localName === "script") finish(job);
    else if (job?.isDone) later(hold(event));
    else finish(job, hold(event));
  });
}

/** @param {any} image */
function expectImage(image) {
  if (image.ownerDocument !== document) return;
  if (image.loading === "lazy") image.loading = "eager";
  expectLoad(image);
}

/** @param {any} element one that has come into the document */
function expectAdded(element) {
  const { localName } = element;
  if (localName === "audio" || localName === "video") return noteMedia(element);
  if (localName === "source" && element.parentNode instanceof HTMLMediaElement) return noteMedia(element.parentNode);
  if (elementJobs.has(element) || !element.isConnected) return;
  if (localName === "img" && element.getAttribute("src") && !element.complete) expectImage(element);
  if (localName === "link" && element.rel === "stylesheet" && element.getAttribute("href") && !element.sheet && !element.disabled) expectLoad(element);
  if (localName === "iframe" && (element.srcdoc || /^(https?|blob|data):/.test(element.src)) && element.loading !== "lazy") expectLoad(element);
  if (madeScripts.has(element) && element.src && !element.noModule && /^$|module|(java|ecma)script/i.test(element.type)) expectLoad(element);
}

const loaders = "img,link,iframe,script,audio,video";

/** @param {MutationRecord[]} records */
function noteMutations(records) {
  for (const { target, attributeName, addedNodes } of /** @type {any[]} */ (records)) {
    isLayoutStale = true;
    // How the parser cuts a page into pieces is a matter of time.
    if (hasLoaded) mix(attributeName ? target.getAttribute(attributeName)?.replace(/blob:.*/, "") : (addedNodes[0] ?? target).nodeValue);
    for (const node of addedNodes) {
      if (node.nodeType !== 1) continue;
      expectAdded(node);
      if (node.firstElementChild) node.querySelectorAll(loaders).forEach(expectAdded);
    }
  }
}

const everyChange = { subtree: true, childList: true, attributes: true, characterData: true };

function installElements() {
  const observer = new MutationObserver(noteMutations);
  const watch = (/** @type {Document | ShadowRoot} */ root) => (observer.observe(root, everyChange), roots.push(root), root);
  watch(document);
  replace(Element.prototype, "attachShadow", (self, args, real) => watch(apply(real, self, args)));

  replaceProperty(HTMLImageElement.prototype, "src", null, (self, value, real) => (real(value), expectImage(self)));
  replaceProperty(HTMLIFrameElement.prototype, "src", null, (self, value, real) => (real(value), elementJobs.delete(self), expectAdded(self)));
  replace(Element.prototype, "setAttribute", (self, args, real) => {
    apply(real, self, args);
    if (args[0] === "src" && self.localName === "img") expectImage(self);
    else if (args[0] === "src" && self instanceof HTMLMediaElement) expectMedia(self);
  });
  replace(Element.prototype, "removeAttribute", (self, args, real) => {
    apply(real, self, args);
    if (args[0] === "src") finish(elementJobs.get(self));
  });
  // Scripts run in the order in which they were added, not that in which they arrive.
  replace(Document.prototype, "createElement", (self, args, real) => {
    const element = apply(real, self, args);
    if (element.localName === "script") madeScripts.add(element), (element.async = false);
    return element;
  });
  replaceProperty(HTMLScriptElement.prototype, "async", null, (_, __, real) => real(false));
}

/** @type {Promise<unknown>} settles when the browser has loaded the page, which the game has yet to hear */
let loaded;

function installDocumentEvents() {
  loaded = new Promise((resolve) => {
    intercept(realm, "load", (event) => {
      hasLoaded = true;
      later(hold(event));
      resolve(null);
    });
    // After window.stop(), there is no load event.
    intercept(realm, "readystatechange", () => document.readyState === "complete" && postTask(() => resolve((hasLoaded = true))));
  });
  intercept(realm, "message hashchange popstate storage pageshow", (event) => later(hold(event)));
  // A stand-in would be taken for the sender, so among frames there is none.
  if (realm.parent === realm) {
    const real = realm.postMessage;
    replace(realm, "postMessage", (self, args) => ((core.hasBrowserTasks = true), apply(real, self ?? realm, args)));
    core.onFrameAdded = () => (realm.postMessage = real);
  } else {
    core.isAlwaysCaughtUp = true;
    core.onFrameAdded?.();
  }
  // The page never changes its size or goes out of sight, whatever becomes of its tab.
  intercept(realm, "visibilitychange selectionchange", (event) => event.stopImmediatePropagation());
  if (realm.parent === realm) intercept(realm, "resize", (event) => event.stopImmediatePropagation());
  else intercept(realm, "pagehide", retire);
  for (const name of ["open", "write", "writeln"]) {
    replace(Document.prototype, name, (self, args, real) => {
      if (name !== "open" && self === document && self.readyState !== "loading" && !self.currentScript?.src) self.open();
      const result = apply(real, self, args);
      if (name === "open") windowListeners.forEach((attach) => attach());
      return result;
    });
  }
}

/** @type {Set<Task>} each delivers what an observer has been told since it last did */
const observers = new Set();
/** @type {Map<string, Task>} the last event of each kind that the browser fired as it rendered */
const renderEvents = new Map();
let wantsRendering = false;

/**
 * The browser calls an observer when it renders, which it does when it likes. The game hears of changes at the end of a frame.
 * @param {string} name
 * @param {(entry: any) => string} stateOf
 */
function installObserver(name, stateOf) {
  /** @type {WeakMap<object, {deliver: Task, told: Map<Element, string>}>} */
  const states = new WeakMap();
  const { prototype } = realm[name];
  replaceClass(name, (make, [callback, ...rest]) => {
    const [news, told] = [new Map(), new Map()];
    const observer = make([(/** @type {any[]} */ entries) => entries.forEach((entry) => news.set(entry.target, entry)), ...rest]);
    const deliver = () => {
      const entries = [...told.keys()].map((target) => news.get(target)).filter((entry) => entry && told.get(entry.target) !== stateOf(entry));
      news.clear();
      for (const entry of entries) told.set(entry.target, stateOf(entry));
      if (entries.length > 0) apply(callback, observer, [entries, observer]);
    };
    states.set(observer, { deliver, told });
    return observer;
  });
  for (const method of ["observe", "unobserve", "disconnect"]) {
    replace(prototype, method, (self, args, real) => {
      apply(real, self, args);
      const state = states.get(self);
      if (!state) return;
      if (method === "observe" && !state.told.has(args[0])) state.told.set(args[0], "");
      if (method === "unobserve") state.told.delete(args[0]);
      if (method === "disconnect") state.told.clear();
      observers[state.told.size > 0 ? "add" : "delete"](state.deliver);
      isLayoutStale = true;
    });
  }
}

/** Waits for the browser to render, and then tells the game what it found. */
function render() {
  const job = begin("rendering");
  const done = () => finish(job, ...observers, ...[...renderEvents.keys()].sort().flatMap((key) => renderEvents.get(key) ?? []), () => renderEvents.clear());
  // An observer of intersections is told in a task after the rendering, and a frame that is not shown never renders.
  if (innerWidth === 0) done();
  else realFrame(() => realFrame(done));
}

function installRendering() {
  installObserver("ResizeObserver", ({ contentRect }) => `${contentRect.width} ${contentRect.height}`);
  installObserver("IntersectionObserver", (entry) => `${entry.isIntersecting} ${entry.intersectionRatio}`);
  let scrolled = "0 0";
  intercept(realm, "scroll scrollend", (event) => {
    const task = hold(event);
    if (event.target !== document) renderEvents.set(event.type, task), (wantsRendering = true);
  });
  eachFrame("afterDraw", () => {
    if (isLayoutStale) {
      // This lays the page out, which starts the loads of its fonts.
      const place = `${scrollX} ${scrollY} ${document.documentElement?.offsetWidth}`.replace(/ \S+$/, "");
      if (place !== scrolled) later(() => fire(document, new Event("scroll", { bubbles: true })));
      scrolled = place;
      if (hasHoverMoved()) forgetLayout(), (wantsRendering = true);
      wantsRendering ||= observers.size > 0;
    }
    if (wantsRendering) render();
    isLayoutStale = wantsRendering = false;
    if (fonts.status === "loading" && hasLoaded) awaitFonts();
  });
  const { fonts } = document;
  const awaitFonts = () => void inTurn("a font", Promise.allSettled([...fonts].filter(({ status }) => status === "loading").map((font) => font.loaded)));

  ownSheet = new CSSStyleSheet();
  ownSheet.replaceSync("* { caret-color: transparent !important } :root {}"); // a caret blinks in real time
  document.adoptedStyleSheets = [ownSheet];
}

/** @type {CSSStyleSheet} */
let ownSheet;

/**
 * The browser keeps what it has painted of a layer that moves by less than a pixel, so a picture would depend on
 * when it last rendered. It also keeps its choice of layers, which blend with other rounding than one would. A style
 * that every element inherits has it paint afresh, and one that takes a layer has it choose afresh.
 */
const forgetPaint = () => flicker("-webkit-print-color-adjust: exact; will-change: opacity");

/** The browser looks for what is under a still mouse only after a layout, and a transform takes none. */
const forgetLayout = () => flicker("orphans: 3");

/** Gets the page ready to paint with some styles, and then without. @param {string} styles */
function flicker(styles) {
  const { style } = /** @type {CSSStyleRule} */ (ownSheet.cssRules[1]);
  for (const text of [styles, ""]) {
    style.cssText = text;
    document.elementFromPoint(0, 0);
  }
}

function installDialogs() {
  /** @type {Record<string, (args: any[]) => unknown>} */
  const answers = { alert: nothing, print: nothing, open: () => null, confirm: () => true, prompt: ([, usual]) => core.input.text || usual || "player" };
  for (const [name, answer] of Object.entries(answers)) {
    replace(realm, name, (_, args) => (note("log", `${name}: ${args[0] ?? ""}`), answer(args)));
  }
}

/** A page that leaves would do so in real time. It is stopped, and its driver loads the next when the frame has ended. */
function installNavigation() {
  if (!realm.navigation) return;
  intercept(realm.navigation, "navigate", (event) => {
    const { url, sameDocument } = event.destination;
    core.hasBrowserTasks = true;
    if (sameDocument || realm.parent !== realm) return;
    event.preventDefault();
    if (event.downloadRequest === null && new URL(url).origin === location.origin) core.destination = url;
    else note("log", `the page stays, though it asked for ${url.slice(0, 200)}`);
  });
}

function installDocument() {
  installElements();
  installDocumentEvents();
  installRendering();
  installDialogs();
  installNavigation();
}
