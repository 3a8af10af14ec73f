/** @import {Act} from "./actions.js" */
/** @import {Write} from "./protocol.js" */
/** @import {Screen} from "./screen.js" */
import { latestOnly } from "./actions.js";
import { find, make } from "./dom.js";

/** @typedef {{x: number, y: number}} Pixel */

/** The panel that says which calls drew a pixel. */
export class Explainer {
  #root;
  #screen;
  #ask;
  #x;
  #y;

  /**
   * @param {HTMLElement} root
   * @param {Screen} screen
   * @param {Act} act
   */
  constructor(root, screen, act) {
    this.#root = root;
    this.#screen = screen;
    this.#x = /** @type {HTMLInputElement} */ (find(root, ".x"));
    this.#y = /** @type {HTMLInputElement} */ (find(root, ".y"));
    const list = find(root, ".writes");
    this.#ask = latestOnly(async (/** @type {Pixel} */ pixel) => {
      list.ariaBusy = "true";
      const rows = await act("explain", pixel).then(rowsOf, (/** @type {Error} */ error) => [make("p", "none", error.message)]);
      list.replaceChildren(...rows);
      list.ariaBusy = "false";
    });
    for (const field of [this.#x, this.#y]) {
      field.oninput = () => {
        if (this.#x.validity.valid && this.#y.validity.valid) this.show({ x: this.#x.valueAsNumber, y: this.#y.valueAsNumber });
      };
    }
    find(root, ".close").onclick = () => this.close();
  }

  /** @param {Pixel} pixel */
  show(pixel) {
    const { width, height } = this.#screen.canvas;
    Object.assign(this.#x, { max: width - 1, value: pixel.x });
    Object.assign(this.#y, { max: height - 1, value: pixel.y });
    this.#root.hidden = false;
    this.#screen.markPixel(pixel);
    this.#ask(pixel);
  }

  /** Opens on the middle of the picture, for someone with no pointer. */
  open() {
    const { width, height } = this.#screen.canvas;
    this.show({ x: width >> 1, y: height >> 1 });
    this.#x.focus();
  }

  close() {
    this.#root.hidden = true;
    this.#screen.markPixel(null);
  }
}

/** @param {{writes: Write[], incomplete?: boolean}} result */
function rowsOf({ writes, incomplete }) {
  if (writes.length === 0) return [make("p", "none", incomplete ? "The search ran out of time." : "Nothing has drawn this pixel.")];
  return writes.map(({ frame, file, line, source, stack, call, edit }) =>
    make("details", "",
      make("summary", "", make("code", "call", call ?? source ?? ""), make("span", "where", `${file ? `${file}:${line}` : "an edit"} · frame ${frame}`)),
      make("pre", "", [source ?? edit, ...stack].join("\n  in ")),
    ),
  );
}
