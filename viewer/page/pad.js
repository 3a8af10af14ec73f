/** @import {Open} from "./protocol.js" */
import { make } from "./dom.js";

const arrows = new Map([["left", "←"], ["right", "→"], ["up", "↑"], ["down", "↓"]]);

/** The row that shows what is held: a cap for each button, and one for each key while it is down. */
export class Pad {
  /** @type {Map<string, HTMLElement>} */
  caps = new Map();
  #root;

  /**
   * @param {HTMLElement} root
   * @param {Open} open
   */
  constructor(root, { buttons, keyboard }) {
    this.#root = root;
    root.hidden = buttons.length === 0 && !keyboard;
    for (const name of buttons) {
      const cap = make("span", arrows.has(name) ? "cap direction" : "cap", arrows.get(name) ?? name.toUpperCase());
      cap.title = name;
      this.caps.set(name, root.appendChild(cap));
    }
  }

  /** @param {string[]} held */
  show(held) {
    for (const [name, cap] of this.caps) cap.classList.toggle("held", held.includes(name));
    for (const cap of this.#root.querySelectorAll(".extra")) cap.remove();
    const keys = [...new Set(held)].filter((name) => !this.caps.has(name));
    this.#root.append(...keys.map((name) => make("span", "cap extra held", name)));
    this.#root.hidden &&= keys.length === 0;
  }
}
