// Who draws a pixel: the calls that draw on a canvas there, or else the code that changes the element there.

/** @type {PixelWatcher | null} */
let pixelWatcher = null;

/** The ways into the document, by what holds them. A change is put down to the last that was used. */
const documentChangers = {
  Node: "textContent nodeValue appendChild insertBefore removeChild replaceChild",
  Element: "innerHTML outerHTML className classList id setAttribute removeAttribute toggleAttribute append prepend before after remove replaceWith replaceChildren insertAdjacentHTML insertAdjacentElement insertAdjacentText",
  HTMLElement: "innerText style hidden dataset",
  SVGElement: "style",
  CharacterData: "data",
  HTMLImageElement: "src",
};
let areChangersWrapped = false;

function wrapChangers() {
  areChangersWrapped = true;
  for (const [holder, list] of Object.entries(documentChangers)) {
    const { prototype } = realm[holder];
    for (const name of list.split(" ")) {
      const suspect = () => pixelWatcher?.suspect(name);
      if (ownValue(prototype, name)) replace(prototype, name, (self, args, real) => (suspect(), apply(real, self, args)));
      else replaceProperty(prototype, name, /^(style|classList|dataset)$/.test(name) ? (_, real) => (suspect(), real()) : null, (_, value, real) => (suspect(), real(value)));
    }
  }
}

/** @type {(box: DOMRect, x: number, y: number) => boolean} */
const isInside = (box, x, y) => x >= box.left && x < box.right && y >= box.top && y < box.bottom;

/** Reports whether an element itself shows anything at a point. @type {(element: Element, x: number, y: number) => boolean} */
function paints(element, x, y) {
  const style = getComputedStyle(element);
  if (!element.checkVisibility({ opacityProperty: true })) return false;
  if (/^(canvas|img|video|input|iframe)$/.test(element.localName) || element instanceof SVGGeometryElement) return true;
  const range = new Range();
  const hasText = [...element.childNodes].some((node) => node.nodeType === 3 && (range.selectNode(node), [...range.getClientRects()].some((box) => isInside(box, x, y))));
  return hasText || style.backgroundImage !== "none" || style.backgroundColor !== "rgba(0, 0, 0, 0)";
}

/** Returns whether a call's rectangle covers a point of its canvas, or undefined if it is not that simple. @type {(context: any, name: string, args: any, x: number, y: number) => boolean | undefined} */
function covers(context, name, args, x, y) {
  let box = name === "fillRect" || name === "clearRect" ? args : name === "drawImage" && args.length > 3 ? args.slice(-4) : undefined;
  if (name === "drawImage" && args.length === 3) box = [args[1], args[2], args[0]?.width, args[0]?.height];
  if (!box || context.shadowColor !== "rgba(0, 0, 0, 0)" || context.filter !== "none" || !/source-over|lighter/.test(context.globalCompositeOperation)) return undefined;
  const inverse = context.getTransform().inverse();
  const area = new DOMRect(...box);
  const corners = [[0, 0], [1, 0], [0, 1], [1, 1]].map(([dx, dy]) => inverse.transformPoint({ x: x + dx, y: y + dy }));
  if (corners.every((corner) => corner.x >= area.left && corner.x <= area.right && corner.y >= area.top && corner.y <= area.bottom)) return true;
  const isClear = [(/** @type {any} */ p) => p.x <= area.left, (/** @type {any} */ p) => p.x >= area.right, (/** @type {any} */ p) => p.y <= area.top, (/** @type {any} */ p) => p.y >= area.bottom];
  return isClear.some((test) => corners.every(test)) ? false : undefined;
}

class PixelWatcher {
  /** @type {{trace: Error, call: string, target: Node, added: Node[], old: string, new: string}[]} those of this frame */
  changes = [];
  /** @type {Map<any, {x: number, y: number} | null>} where the pixel is on each canvas, in this frame */
  spots = new Map();
  /** @type {{trace: Error, name: string} | null} */
  last = null;
  observer = new MutationObserver((records) => this.noteRecords(records));
  everythingHit = new CSSStyleSheet();

  /** @param {{x: number, y: number, changesOnly: boolean}} target */
  constructor({ x, y, changesOnly }) {
    this.x = x + 0.5;
    this.y = y + 0.5;
    this.changesOnly = changesOnly;
    this.everythingHit.replaceSync("* { pointer-events: auto !important }");
    this.observer.observe(document, { ...everyChange, attributeOldValue: true, characterDataOldValue: true });
    this.painter = hasLoaded ? this.findPainter() : undefined;
  }

  findPainter() {
    document.adoptedStyleSheets.push(this.everythingHit);
    const painter = document.elementsFromPoint(this.x, this.y).find((element) => paints(element, this.x, this.y));
    document.adoptedStyleSheets.pop();
    return painter ?? document.body;
  }

  /** @param {string} name */
  suspect(name) {
    this.noteRecords(this.observer.takeRecords());
    this.last = { trace: new Error(), name };
  }

  /** @param {MutationRecord[]} records */
  noteRecords(records) {
    for (const { target, attributeName, oldValue, addedNodes, removedNodes } of /** @type {any[]} */ (this.last ? records : [])) {
      const element = target.nodeType === 3 ? target.parentNode : target;
      const textOf = (/** @type {Node[]} */ nodes) => [...nodes].map((node) => (node.nodeType === 1 ? elementName(node) : node.nodeValue)).join("").slice(0, 200);
      const [old, now] = attributeName ? [oldValue, target.getAttribute(attributeName)] : target.nodeType === 3 ? [oldValue, target.data] : [textOf(removedNodes), textOf(addedNodes)];
      if (this.last && element?.nodeType === 1) this.changes.push({ trace: this.last.trace, call: `${elementName(element)}.${this.last.name}`, target: element, added: [...addedNodes], old, new: now });
    }
    if (records.length > 0) this.last = null;
  }

  /** @param {any} canvas */
  spotOn(canvas) {
    if (!this.spots.has(canvas)) {
      const box = canvas.isConnected && canvas.getBoundingClientRect();
      const spot = box && isInside(box, this.x, this.y) && { x: floor(((this.x - box.left) * canvas.width) / box.width), y: floor(((this.y - box.top) * canvas.height) / box.height) };
      this.spots.set(canvas, spot || null);
    }
    return this.spots.get(canvas);
  }

  /** @type {NonNullable<Core["onDraw"]>} */
  onDraw = (context, name, args, draw) => {
    const [spot, surface] = [this.spotOn(context.canvas), surfaces.get(context)];
    const isCovered = spot && !surface ? covers(context, name, args, spot.x, spot.y) : undefined;
    if (!spot || surface?.isOffscreen || isCovered === false) return draw();
    const read = () => {
      const bytes = attempt(() => (surface ? readGL(context, spot.x, context.drawingBufferHeight - 1 - spot.y) : context.getImageData(spot.x, spot.y, 1, 1).data)) ?? [];
      return "#" + [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("").replace(/(?<=^.{6})ff$/, "");
    };
    const [old, result, now] = [read(), draw(), read()];
    if (old !== now || (isCovered && name !== "drawImage")) {
      const shown = Array.from(args, (arg) => (typeof arg === "number" ? Math.round(arg * 100) / 100 : (fileName(arg?.src) ?? (isElement(arg) ? elementName(arg) : describe(arg, 0)))));
      this.changes.push({ trace: new Error(), call: `${name}(${shown.join(", ")})`, target: context.canvas, added: [], old, new: now });
    }
    return result;
  };

  /** Keeps those of the frame's changes that bear on what shows at the pixel. */
  review() {
    this.noteRecords(this.observer.takeRecords());
    this.spots.clear();
    if (this.painter && this.changes.length === 0 && animations.size === 0) return;
    const [was, painter] = [this.painter, (this.painter = this.findPainter())];
    const bears = (/** @type {PixelWatcher["changes"][0]} */ { target, added, call }) =>
      painter?.localName === "canvas" && call.endsWith(")") ? true : target === painter || added.some((node) => node.contains(painter)) || (painter !== was && added.length === 0 && target.contains(painter));
    const kept = this.changes.splice(0).filter((change) => bears(change) && !(this.changesOnly && change.old === change.new));
    for (const change of kept.slice(-mostWrites)) keepWrite({ frame: core.frame, stack: String(change.trace.stack), call: change.call, old: describe(change.old, 0), new: describe(change.new, 0) });
    if (kept.length === 0 && painter && painter !== was) keepWrite({ frame: core.frame, stack: "", call: elementName(painter), old: describe(was && elementName(was), 0), new: describe(painter, 0) });
  }
}

const pixelWatching = {
  /** @param {{x: number, y: number, changesOnly: boolean} | null} target */
  watchPixel(target) {
    pixelWatcher?.observer.disconnect();
    if (target && !areChangersWrapped) wrapChangers();
    pixelWatcher = target && new PixelWatcher(target);
    core.onDraw = pixelWatcher?.onDraw ?? null;
  },
};
