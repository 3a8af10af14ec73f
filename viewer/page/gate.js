/** @import {Gate} from "./protocol.js" */
import { find } from "./dom.js";

/** The row that shows while a live app is ignoring its own keyboard and mouse. */
export class GateRow {
  #root;
  #timer = 0;

  /**
   * @param {HTMLElement} root
   * @param {(() => void) | null} release null when this tab cannot
   */
  constructor(root, release) {
    this.#root = root;
    Object.assign(find(root, ".release"), { onclick: release, disabled: !release });
  }

  /** @param {Gate} gate */
  show({ blocked, secondsLeft }) {
    this.stop();
    this.#root.hidden = !blocked;
    const countdown = find(this.#root, ".countdown");
    if (!blocked || !(secondsLeft > 0)) {
      countdown.textContent = "The app ignores its window until released.";
      return;
    }
    const end = performance.now() + 1000 * secondsLeft;
    const tick = () => {
      const left = Math.max(0, Math.ceil((end - performance.now()) / 1000));
      countdown.textContent = `Back in ${Math.floor(left / 60)}:${String(left % 60).padStart(2, "0")}`;
    };
    tick();
    this.#timer = setInterval(tick, 250);
  }

  stop() {
    clearInterval(this.#timer);
  }
}
