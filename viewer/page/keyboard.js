/** @import {Open} from "./protocol.js" */
import { keyName } from "./bindings.js";

/** A release and a press take a frame each, so faster repeats would queue up behind a slow game. */
const repeatMillis = 70;
const repeatingKeys = ["backspace", "delete"];
/** The server takes only so many changes at once. */
const mostTaps = 40;

/** What a US keyboard has. Engines know no other keys, so any other character goes as text. */
const onAKey = /^[ -~]$/;
const unshifted = /^[\d`\-=[\]\\;',./]$/;

/** The keys that a person holds, and what they type, for the length of one take-over. */
export class Keyboard {
  /** @type {Map<string, string | undefined>} each key that is down, by its code, with its name */
  #down = new Map();
  #open;
  #report;
  #lastRepeat = 0;

  /**
   * @param {Open} open
   * @param {(text?: string) => void} report is called at each change, with any text that was typed
   */
  constructor(open, report) {
    this.#open = open;
    this.#report = report;
  }

  get names() {
    return [...this.#down.values()].filter((name) => name !== undefined);
  }

  /** @param {string} code */
  holds(code) {
    return this.#down.has(code);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {boolean} isBound whether it stands for a button
   */
  press(event, isBound) {
    const name = this.#open.keyboard ? keyName(event) : undefined;
    if (isShortcut(event) || (!name && !isBound)) return;
    event.preventDefault();
    // On another layout, Shift may give a sign that it would turn into a different one there.
    const isText = this.#open.typing && name === event.key && (!onAKey.test(name) || (event.shiftKey && unshifted.test(name)));
    if (event.repeat) return this.#repeat(event.code, name);
    this.#down.set(event.code, isText ? undefined : name);
    this.#report(isText ? name : "");
  }

  /** @param {KeyboardEvent} event */
  release(event) {
    // macOS sends no key-up for the others while Command is down.
    if (event.key === "Meta") this.#down.clear();
    this.#down.delete(event.code);
    this.#report();
  }

  letGo() {
    this.#down.clear();
  }

  /**
   * Passes on what is typed in a field, which is all that a phone's keyboard or an input method gives.
   * @param {HTMLInputElement} field
   * @param {AddEventListenerOptions} options
   */
  followField(field, options) {
    let sent = [...(field.value = "")];
    field.addEventListener("input", () => {
      // A keyboard may rewrite the word that it is composing.
      const now = [...field.value];
      let same = 0;
      while (same < sent.length && sent[same] === now[same]) same++;
      for (let i = same; i < sent.length; i++) this.#tap("backspace");
      this.#type(now.slice(same));
      sent = now;
    }, options);
    field.addEventListener("keydown", (event) => {
      if (event.key === "Backspace" && field.value === "") this.#tap("backspace");
      if (event.key !== "Enter" || event.isComposing) return;
      this.#tap("enter");
      sent = [...(field.value = "")];
    }, options);
  }

  /** @param {string[]} characters */
  #type(characters) {
    if (this.#open.typing && characters.length > mostTaps) return this.#report(characters.join(""));
    for (const character of characters) {
      if (this.#open.typing && (!onAKey.test(character) || /[A-Z]/.test(character))) this.#report(character);
      else this.#tap(character === " " ? "space" : character);
    }
  }

  /** @param {string} name */
  #tap(name) {
    this.#down.set("typed", name);
    this.#report();
    this.#down.delete("typed");
    this.#report();
  }

  /**
   * @param {string} code
   * @param {string} [name]
   */
  #repeat(code, name = "") {
    // The plugin of a live app repeats every key that is held.
    if (this.#open.live || !repeatingKeys.includes(name) || performance.now() < this.#lastRepeat + repeatMillis) return;
    this.#lastRepeat = performance.now();
    for (const held of [undefined, name]) {
      this.#down.set(code, held);
      this.#report();
    }
  }
}

/**
 * Option and AltGr type characters, which are the game's. The other chords are the browser's.
 * @param {KeyboardEvent} event
 */
function isShortcut(event) {
  const { key, altKey, ctrlKey, metaKey } = event;
  if (metaKey || (ctrlKey && !altKey && !/^(Control|Arrow\w+| )$/.test(key))) return true;
  return altKey && !event.getModifierState("AltGraph") && ([...key].length > 1 || /^[a-z\d ]$/i.test(key));
}
