/** @import {Frame, Pointer} from "./protocol.js" */
import { find } from "./dom.js";

/** A session's picture. The canvas holds the game's own pixels, and only the layout scales them. */
export class Screen {
  hasPicture = false;
  /** The frame that the picture is of. */
  frame = 0;
  /** @type {Frame | null} */
  #next = null;
  #isDrawing = false;
  #picture;
  #onShown;
  /** @type {Pointer | undefined} */
  #pointer;

  /**
   * @param {HTMLElement} stage
   * @param {(frame: number) => void} onShown
   */
  constructor(stage, onShown) {
    this.stage = stage;
    this.canvas = /** @type {HTMLCanvasElement} */ (find(stage, "canvas"));
    this.#picture = find(stage, ".picture");
    this.#onShown = onShown;
    new ResizeObserver(() => this.#fit()).observe(stage);
  }

  /**
   * Shows a frame, unless a later one comes before its turn to be decoded.
   * @param {Frame} frame
   */
  async show(frame) {
    this.#next = frame;
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    while (this.#next) {
      const { png, frame: number } = this.#next;
      this.#next = null;
      await createImageBitmap(png, { colorSpaceConversion: "none" }).then((bitmap) => this.#draw(bitmap, number), console.error);
    }
    this.#isDrawing = false;
  }

  /** @param {Pointer | undefined} pointer */
  showPointer(pointer) {
    const mark = find(this.stage, ".pointer");
    this.#pointer = pointer;
    mark.hidden = !pointer;
    if (!pointer) return;
    mark.classList.toggle("down", pointer.buttons !== 0);
    mark.style.left = `${(100 * (pointer.x + 0.5)) / this.canvas.width}%`;
    mark.style.top = `${(100 * (pointer.y + 0.5)) / this.canvas.height}%`;
  }

  /** @param {{x: number, y: number} | null} pixel */
  markPixel(pixel) {
    const mark = find(this.stage, ".mark");
    mark.hidden = !pixel;
    if (!pixel) return;
    const [across, down] = [100 / this.canvas.width, 100 / this.canvas.height];
    Object.assign(mark.style, { left: `${pixel.x * across}%`, top: `${pixel.y * down}%`, width: `${across}%`, height: `${down}%` });
  }

  /**
   * Returns the game's pixel under a pointer, or the nearest.
   * @param {MouseEvent} event
   */
  pixelAt({ clientX, clientY }) {
    const box = this.canvas.getBoundingClientRect();
    /** @type {(fraction: number, size: number) => number} */
    const pixel = (fraction, size) => Math.max(0, Math.min(size - 1, Math.floor(fraction * size)));
    return { x: pixel((clientX - box.left) / box.width, this.canvas.width), y: pixel((clientY - box.top) / box.height, this.canvas.height) };
  }

  /**
   * @param {ImageBitmap} bitmap
   * @param {number} frame
   */
  #draw(bitmap, frame) {
    const { canvas } = this;
    if (!this.hasPicture || canvas.width !== bitmap.width || canvas.height !== bitmap.height) {
      Object.assign(canvas, { width: bitmap.width, height: bitmap.height });
      /** @type {HTMLElement} */ (this.stage.closest(".tile")).style.setProperty("--shape", String(bitmap.width / bitmap.height));
      this.hasPicture = true;
      this.#picture.hidden = false;
      find(this.stage, ".waiting").hidden = true;
      this.#fit();
      this.showPointer(this.#pointer);
    }
    const context = canvas.getContext("2d");
    context?.clearRect(0, 0, canvas.width, canvas.height);
    context?.drawImage(bitmap, 0, 0);
    bitmap.close();
    this.frame = frame;
    this.#onShown(frame);
  }

  /**
   * Gives each of the game's pixels a whole number of the display's, so that all are the same size. A picture that
   * is too large for two each, and is no tiny console's, fills the stage instead.
   */
  #fit() {
    const { width, height } = this.canvas;
    const room = Math.min(this.stage.clientWidth / width, this.stage.clientHeight / height) * devicePixelRatio;
    const isSmooth = room < (width > 256 ? 2 : 1);
    const scale = (isSmooth ? room : Math.floor(room)) / devicePixelRatio;
    this.#picture.classList.toggle("smooth", isSmooth);
    Object.assign(this.#picture.style, { width: `${width * scale}px`, height: `${height * scale}px` });
  }
}
