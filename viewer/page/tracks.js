/** @import {Act} from "./actions.js" */
/** @import {Timeline} from "./timeline.js" */
import { Curve } from "./curve.js";
import { make, makeSVG } from "./dom.js";
import { Scan } from "./scan.js";
import { showNotice } from "./shell.js";

const mostPins = 8;
/** How near to a mark, in pixels, a pointer counts as on it. */
const reach = 5;

/** @typedef {{from: number, to: number, text: string}} Mark It covers the frames from one to another. */

/** The rows under the timeline: a plot of each pinned variable, what was held, sounds and errors. */
export class Tracks {
  #root;
  #timeline;
  #scan;
  #onPins;
  /** @type {Map<string, Curve>} */
  #curves = new Map();
  /** @type {Map<string, {row: HTMLElement, marks: Mark[]}>} */
  #rows = new Map();
  #curveList = make("div", "curves");
  #markList = make("div", "marks");
  #remark = make("p", "remark");
  #drawnSpan = "";

  /**
   * @param {HTMLElement} root
   * @param {Act} act
   * @param {Timeline} timeline
   * @param {() => void} onPins is told when they change
   */
  constructor(root, act, timeline, onPins) {
    this.#root = root;
    this.#timeline = timeline;
    this.#onPins = onPins;
    this.#scan = new Scan(act, timeline, () => this.#draw());
    root.append(this.#curveList, this.#markList, this.#remark);
    timeline.follow(() => this.#follow());
  }

  /** @param {boolean} isActive */
  setActive(isActive) {
    this.#scan.isActive = isActive;
    this.#follow();
  }

  /** @param {string} path */
  isPinned(path) {
    return this.#curves.has(path);
  }

  /** @param {string} path */
  togglePin(path) {
    if (this.isPinned(path)) {
      this.#curves.get(path)?.remove();
      this.#curves.delete(path);
      this.#scan.values.delete(path);
    } else if (this.#curves.size === mostPins) {
      return showNotice(`${mostPins} variables are plotted, which is the most. Remove one first.`);
    } else {
      this.#curves.set(path, new Curve(this.#curveList, path, (frame) => this.#seek(frame), () => this.togglePin(path)));
      this.#scan.values.set(path, []);
    }
    this.#onPins();
    this.#drawnSpan = "";
    this.#follow();
  }

  #follow() {
    const { outline, span } = this.#timeline;
    if (!outline) return;
    this.#scan.update();
    this.#root.style.setProperty("--now", String(outline.frame / span));
    if (this.#drawnSpan !== `${span} ${this.#scan.to}`) this.#draw();
    for (const curve of this.#curves.values()) curve.showFrame(outline.frame, outline.state === "break");
  }

  /** @param {number} frame */
  #seek(frame) {
    if (this.#scan.isActive) this.#timeline.change("seek", { frame: Math.max(0, Math.min(frame, this.#timeline.end)) });
  }

  #draw() {
    const { values, held, sounds, errors, to, failure } = this.#scan;
    const { span, end, outline } = this.#timeline;
    this.#drawnSpan = `${span} ${to}`;
    for (const [path, curve] of this.#curves) {
      curve.draw(values.get(path) ?? [], span);
      curve.showFrame(outline?.frame ?? 0, outline?.state === "break");
    }

    /** @type {Map<string, Mark[]>} by the look and the label of their row */
    const rows = new Map();
    /** @type {(key: string, mark: Mark) => void} */
    const add = (key, mark) => void (rows.get(key)?.push(mark) ?? rows.set(key, [mark]));
    for (const { frame, text } of errors) add("errors errors", { from: frame, to: frame, text });
    for (const { from, to, names } of held) for (const name of names) add(`held ${name}`, { from, to, text: names.join(" + ") });
    for (const { frame, text } of sounds) add("sounds sounds", { from: frame, to: frame, text });
    for (const key of this.#rows.keys()) if (!rows.has(key)) this.#rows.delete(key);
    for (const [key, marks] of rows) {
      const track = Object.assign(this.#rows.get(key) ?? this.#addRow(key), { marks });
      const outlines = marks.map(({ from, to }) => (key.startsWith("held") ? `M${from - 1} 0H${to}V1H${from - 1}Z` : `M${to} 0V1`));
      track.row.querySelector("svg")?.setAttribute("viewBox", `0 0 ${span} 1`);
      track.row.querySelector("path")?.setAttribute("d", outlines.join(""));
    }
    this.#markList.replaceChildren(...[...rows.keys()].map((key) => this.#rows.get(key)?.row ?? ""));
    this.#remark.textContent = failure || (to < end - 1 ? `Marked up to frame ${Math.max(to, 0)} of ${end}` : "");
  }

  /** @param {string} key */
  #addRow(key) {
    const [look] = key.split(" ", 1);
    const label = key.slice(look.length + 1);
    const rail = make("span", "rail", makeSVG("svg", { preserveAspectRatio: "none" }, makeSVG("path", {})));
    /** @type {{row: HTMLElement, marks: Mark[]}} */
    const track = { row: make("div", `marked ${look}`, make("span", "name", label), rail), marks: [] };
    /** @param {MouseEvent} event */
    const under = ({ clientX }) => {
      const box = rail.getBoundingClientRect();
      const perPixel = this.#timeline.span / box.width;
      const frame = Math.round((clientX - box.left) * perPixel);
      /** @param {Mark} mark */
      const distance = ({ from, to }) => Math.max(from - frame, frame - to, 0);
      return { frame, near: track.marks.filter((mark) => distance(mark) <= reach * perPixel).toSorted((a, b) => distance(a) - distance(b)) };
    };
    rail.onpointermove = (event) => {
      rail.title = under(event).near.slice(0, 5).map(({ from, to, text }) => `${text} · ${from === to ? `frame ${to}` : `frames ${from} to ${to}`}`).join("\n");
    };
    rail.onclick = (event) => {
      const { frame, near: [mark] } = under(event);
      this.#seek(mark ? Math.max(mark.from, Math.min(frame, mark.to)) : frame);
    };
    this.#rows.set(key, track);
    return track;
  }
}
