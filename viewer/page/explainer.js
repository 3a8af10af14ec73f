/** @import {Act} from "./actions.js" */
/** @import {Place, Write} from "./protocol.js" */
/** @import {Screen} from "./screen.js" */
/** @import {Timeline} from "./timeline.js" */
import { latestOnly, sleep } from "./actions.js";
import { find, make } from "./dom.js";

/** @typedef {{x: number, y: number}} Pixel */

/** A pixel is asked about again only once the game has been still for this long, as that costs a replay. */
const settleMillis = 120;

/** The panel that says which lines drew a pixel, or wrote a variable. */
export class Explainer {
  /** @type {(place: Place, isChosen: boolean) => void} shows a line, which the person may not have asked for */
  onPlace = () => {};
  #root;
  #screen;
  #act;
  #timeline;
  #x;
  #y;
  /** @type {Pixel | null} */
  #pixel = null;
  /** The run and the branch of the answer about a variable, if that is what shows. */
  #past = "";
  /** Goes up whenever an answer that is on its way would be for something else. */
  #question = 0;
  #frame = 0;
  #askAboutPixel = latestOnly((/** @type {number} */ delay) => this.#explainPixel(delay));

  /**
   * @param {HTMLElement} root
   * @param {Screen} screen
   * @param {Act} act
   * @param {Timeline} timeline
   */
  constructor(root, screen, act, timeline) {
    this.#root = root;
    this.#screen = screen;
    this.#act = act;
    this.#timeline = timeline;
    this.#x = /** @type {HTMLInputElement} */ (find(root, ".x"));
    this.#y = /** @type {HTMLInputElement} */ (find(root, ".y"));
    for (const field of [this.#x, this.#y]) {
      field.oninput = () => {
        if (this.#x.validity.valid && this.#y.validity.valid) this.show({ x: this.#x.valueAsNumber, y: this.#y.valueAsNumber });
      };
    }
    find(root, ".close").onclick = () => this.close();
    timeline.follow(() => this.#past && this.#past !== this.#pastNow() && this.close());
  }

  /** @param {Pixel} pixel */
  show(pixel) {
    const { width, height } = this.#screen.canvas;
    Object.assign(this.#x, { max: width - 1, value: pixel.x });
    Object.assign(this.#y, { max: height - 1, value: pixel.y });
    this.#begin("Who drew", pixel);
    this.#askAboutPixel(0);
  }

  /** Opens on the middle of the picture, for someone with no pointer. */
  open() {
    const { width, height } = this.#screen.canvas;
    this.show({ x: width >> 1, y: height >> 1 });
    this.#x.focus();
  }

  /**
   * Drops the answer about a pixel, as the game or its picture has changed, and asks again.
   * @param {number} [frame] the game's, if that is what changed
   */
  outdate(frame = this.#frame) {
    this.#frame = frame;
    if (!this.#pixel) return;
    this.#begin("Who drew", this.#pixel);
    this.#askAboutPixel(settleMillis);
  }

  /**
   * Lists the last changes of a variable, and goes to the newest.
   * @param {string} path
   */
  async why(path) {
    const question = this.#begin(`Why ${path}, at frame ${this.#timeline.outline?.frame}`, null);
    this.#past = this.#pastNow();
    const writes = await this.#ask(question, "why", { path }, "Nothing has changed it.");
    if (writes[0]) this.#goTo(writes[0]);
  }

  close() {
    this.#begin("", null);
    this.#root.hidden = true;
  }

  #pastNow() {
    return `${this.#timeline.outline?.run} ${this.#timeline.outline?.branch}`;
  }

  /**
   * @param {string} title
   * @param {Pixel | null} pixel
   */
  #begin(title, pixel) {
    this.#pixel = pixel;
    this.#past = "";
    this.#root.hidden = false;
    this.#root.classList.toggle("of-pixel", pixel !== null);
    find(this.#root, "h3").textContent = title;
    this.#screen.markPixel(pixel);
    this.#list([make("p", "none", "Looking…")], true);
    return ++this.#question;
  }

  /** @param {number} delay */
  async #explainPixel(delay) {
    const question = this.#question;
    await sleep(delay);
    // A film runs behind the game. Its last picture brings the question back.
    if (!this.#pixel || question !== this.#question || this.#screen.frame !== this.#frame) return;
    const writes = await this.#ask(question, "explain", { ...this.#pixel, frame: this.#frame }, "Nothing has drawn this pixel.");
    if (writes[0] && delay === 0) this.onPlace(writes[0], false);
  }

  /**
   * Lists the answer and returns its writes, unless another question has come since.
   * @param {number} question
   * @param {string} action
   * @param {object} args
   * @param {string} nothing what to say if there are none
   * @returns {Promise<Write[]>}
   */
  async #ask(question, action, args, nothing) {
    const { writes, incomplete, failure } = await this.#act(action, args).catch((error) => ({ writes: [], failure: error.message }));
    if (question !== this.#question) return [];
    const remark = failure ?? (incomplete ? "The search ran out of time. Ask again, and it goes on." : writes.length === 0 && nothing);
    this.#list([...writes.map((/** @type {Write} */ write) => this.#row(write)), ...(remark ? [make("p", "none", remark)] : [])], false);
    return writes;
  }

  /**
   * @param {HTMLElement[]} rows
   * @param {boolean} isBusy
   */
  #list(rows, isBusy) {
    Object.assign(find(this.#root, ".writes"), { ariaBusy: String(isBusy) }).replaceChildren(...rows);
  }

  /** @param {Write} write */
  #row(write) {
    const { frame, file, line, source, stack, call, edit } = write;
    const what = (this.#pixel ? call ?? source : source ?? call) ?? edit ?? "";
    const where = `${file ? `${file}:${line} · ` : edit ? "an edit · " : ""}frame ${frame}`;
    const summary = make("summary", "", make("code", "call", what), make("span", "where", where));
    if (!this.#pixel) summary.prepend(make("code", "change", `${JSON.stringify(write.old)} → ${JSON.stringify(write.new)}`));
    summary.onclick = () => (this.#pixel ? this.onPlace(write, true) : this.#goTo(write));
    return make("details", "", summary, make("pre", "", [source ?? edit ?? call, ...(stack ?? [])].join("\n  in ")));
  }

  /** @param {Write} write */
  async #goTo(write) {
    // To seek to the frame that is paused would finish it.
    if (write.frame !== this.#timeline.outline?.frame) await this.#timeline.change("seek", { frame: write.frame });
    this.onPlace(write, true);
  }
}
