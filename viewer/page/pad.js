/** @import {Open} from "./protocol.js" */
import { make } from "./dom.js";

const arrows = new Map([["left", "←"], ["right", "→"], ["up", "↑"], ["down", "↓"]]);

/** A phone gets these for a game that is played by its keys. */
const touchKeys = [...arrows.keys(), "space", "enter"];

/** @param {string} name of a button or a key */
export function keyLabel(name) {
  return arrows.get(name) ?? name.toUpperCase();
}

/** The row that shows what is held: a cap for each button, and one for each key while it is down. */
export class Pad {
  /** @type {Map<string, HTMLElement>} */
  #caps = new Map();

  /**
   * @param {HTMLElement} root
   * @param {Open} open
   */
  constructor(root, { buttons, keyboard }) {
    this.root = root;
    root.hidden = buttons.length === 0 && !keyboard;
    // A gamepad's own buttons are many, and show only while they are down.
    const isGamepads = (/** @type {string} */ name) => name.startsWith("pad_");
    for (const name of buttons) this.#addCap(name, "button").classList.toggle("spare", isGamepads(name));
    if (keyboard && buttons.every(isGamepads)) for (const name of touchKeys) this.#addCap(name, "key").classList.add("spare");
  }

  /** @param {string[]} held */
  show(held) {
    for (const [name, cap] of this.#caps) cap.classList.toggle("held", held.includes(name));
    for (const cap of this.root.querySelectorAll(".extra")) cap.remove();
    const keys = [...new Set(held)].filter((name) => !this.#caps.has(name));
    this.root.append(...keys.map((name) => make("span", "cap extra held", name)));
    this.root.hidden &&= keys.length === 0;
  }

  /**
   * Returns what the cap under a pointer stands for, if there is one.
   * @param {PointerEvent} event
   * @returns {{button?: string, key?: string}}
   */
  capAt({ clientX, clientY }) {
    const under = document.elementFromPoint(clientX, clientY);
    return under instanceof HTMLElement && under.parentNode === this.root ? under.dataset : {};
  }

  /**
   * @param {string} name
   * @param {"button" | "key"} kind
   */
  #addCap(name, kind) {
    const cap = Object.assign(make("span", arrows.has(name) ? "cap direction" : "cap", keyLabel(name)), { title: name });
    cap.dataset[kind] = name;
    this.#caps.set(name, this.root.appendChild(cap));
    return cap;
  }
}
