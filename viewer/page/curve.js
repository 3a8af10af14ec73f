import { icon, make } from "./dom.js";
import { uPlot } from "./lib/uplot.js";

const height = 46;
const format = new Intl.NumberFormat("en", { maximumSignificantDigits: 7, useGrouping: false }).format;

/** The plot of one variable along the timeline. */
export class Curve {
  #row;
  #plot;
  #reading = make("b", "reading");
  #range = make("span", "range");
  #resizes;
  /** @type {(number | null)[]} */
  #numbers = [];
  #span = 1;
  #frame = 0;
  #isInside = false;
  #redraw = () => this.#plot.redraw();

  /**
   * @param {HTMLElement} parent
   * @param {string} path
   * @param {(frame: number) => void} seek
   * @param {() => void} unpin
   */
  constructor(parent, path, seek, unpin) {
    const rail = make("span", "rail");
    const remove = Object.assign(make("button", "icon", icon("close")), { title: "Remove the plot", ariaLabel: `Remove the plot of ${path}`, onclick: unpin });
    const name = make("span", "name", Object.assign(make("span", "path", path), { title: path }), remove, this.#reading);
    this.#row = parent.appendChild(make("div", "curve", name, rail));
    this.#row.dataset.path = path;
    this.#plot = new uPlot({
      width: rail.clientWidth, height, padding: [4, 0, 4, 0], legend: { show: false }, axes: [{ show: false }, { show: false }],
      cursor: { y: false, drag: { x: false, y: false }, points: { show: false } },
      scales: { x: { time: false, range: () => [0, this.#span] }, y: { range: (_, low, high) => (low === high ? [low - 1, high + 1] : [low, high]) } },
      series: [{}, { stroke: () => getComputedStyle(rail).color, width: 1.5, points: { show: false }, paths: uPlot.paths.stepped?.({ align: 1 }) }],
      hooks: { setCursor: [() => this.#showReading()] },
    }, [[], []], rail);
    rail.append(this.#range);
    this.#plot.over.onclick = ({ offsetX }) => seek(Math.round(this.#plot.posToVal(offsetX, "x")));
    this.#resizes = new ResizeObserver(() => this.#plot.setSize({ width: rail.clientWidth, height }));
    this.#resizes.observe(rail);
    addEventListener("themechange", this.#redraw);
  }

  /**
   * @param {(number | null)[]} numbers by frame
   * @param {number} span the frames of the whole width
   */
  draw(numbers, span) {
    this.#numbers = numbers;
    this.#span = span;
    this.#plot.setData([numbers.map((_, frame) => frame), [...numbers]]);
    const known = numbers.filter((number) => number !== null);
    this.#range.textContent = known.length > 0 ? `${format(known.reduce((a, b) => Math.min(a, b)))} to ${format(known.reduce((a, b) => Math.max(a, b)))}` : "";
  }

  /**
   * @param {number} frame
   * @param {boolean} isInside whether the game is paused in it, and so may not have the frame's number yet
   */
  showFrame(frame, isInside) {
    this.#isInside = isInside;
    this.#frame = frame;
    this.#showReading();
  }

  remove() {
    removeEventListener("themechange", this.#redraw);
    this.#resizes.disconnect();
    this.#plot.destroy();
    this.#row.remove();
  }

  #showReading() {
    const pointed = this.#plot?.cursor.idx ?? null; // the plot calls this as it is made
    /** @param {number} frame */
    const at = (frame) => (typeof this.#numbers[frame] === "number" ? format(this.#numbers[frame]) : "–");
    const now = new Set([at(this.#frame - Number(this.#isInside)), at(this.#frame)]);
    this.#reading.textContent = pointed === null ? [...now].join(" → ") : `${at(pointed)} at ${pointed}`;
  }
}
