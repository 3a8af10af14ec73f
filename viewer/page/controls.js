/** @import {Open, Pointer, Send} from "./protocol.js" */
/** @import {Pad} from "./pad.js" */
/** @import {Screen} from "./screen.js" */
import { bind, keyName } from "./bindings.js";

const gamepadMillis = 8;
const stickThreshold = 0.5;
/** How far a wheel's delta goes in one notch, by its deltaMode: pixels, lines, pages. */
const notchSizes = [100, 3, 1];
const mostNotches = 100;

/** A person's keyboard, gamepad and pointer, for the length of one take-over. Each change is sent as it happens. */
export class Controls {
  #open;
  #send;
  #bindings;
  #listening = new AbortController();
  /** @type {Map<string, string | undefined>} each key that is down, by its code, with its name */
  #keys = new Map();
  /** @type {Set<string>} */
  #touched = new Set();
  /** @type {string[]} */
  #onGamepad = [];
  /** @type {Pointer | null} */
  #pointer = null;
  #wheel = 0;
  #lastSent = "";
  #polling = setInterval(() => this.#readGamepads(), gamepadMillis);

  /**
   * @param {Open} open
   * @param {Screen} screen
   * @param {Pad} pad
   * @param {Send} send
   */
  constructor(open, screen, pad, send) {
    this.#open = open;
    this.#send = send;
    this.#bindings = bind(open.buttons);
    const options = { signal: this.#listening.signal, capture: true, passive: false };
    addEventListener("keydown", (event) => this.#keyDown(event, screen.stage), options);
    addEventListener("keyup", (event) => this.#keyUp(event), options);
    // The key-up of whatever is held would go to another window.
    addEventListener("blur", (event) => event.target === window && this.#letGo(), options);
    document.addEventListener("visibilitychange", () => document.hidden && send({ type: "hand_back" }), options);
    if (open.pointer) this.#followPointer(screen, options);
    for (const [name, cap] of pad.caps) this.#followTouches(name, cap, options);
  }

  stop() {
    this.#listening.abort();
    clearInterval(this.#polling);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {HTMLElement} stage
   */
  #keyDown(event, stage) {
    if (event.key === "Escape" && !event.shiftKey) {
      event.preventDefault();
      this.#send({ type: "hand_back" });
      return;
    }
    const name = this.#open.keyboard ? keyName(event) : undefined;
    const isBound = [...this.#bindings.values()].some(({ code }) => code === event.code);
    const isForPage = event.ctrlKey || event.metaKey || event.altKey || event.target instanceof HTMLInputElement ||
      (event.target !== stage && ["Tab", "Enter", " "].includes(event.key));
    if (isForPage || (!name && !isBound)) return;
    event.preventDefault();
    if (!event.repeat) this.#keys.set(event.code, name);
    this.#report();
  }

  /** @param {KeyboardEvent} event */
  #keyUp(event) {
    // macOS sends no key-up for the others while Command is down.
    if (event.key === "Meta") this.#keys.clear();
    this.#keys.delete(event.code);
    this.#report();
  }

  #letGo() {
    this.#keys.clear();
    this.#touched.clear();
    this.#pointer &&= { ...this.#pointer, buttons: 0 };
    this.#report();
  }

  /**
   * @param {Screen} screen
   * @param {AddEventListenerOptions} options
   */
  #followPointer(screen, options) {
    const { canvas } = screen;
    /** @param {PointerEvent | WheelEvent} event */
    const follow = (event) => {
      this.#pointer = { ...screen.pixelAt(event), buttons: event.buttons & 7 };
      this.#report();
    };
    canvas.addEventListener("pointerdown", (event) => {
      canvas.setPointerCapture(event.pointerId);
      follow(event);
    }, options);
    canvas.addEventListener("pointermove", follow, options);
    canvas.addEventListener("pointerup", follow, options);
    canvas.addEventListener("pointerleave", () => {
      this.#pointer = null;
      this.#report();
    }, options);
    canvas.addEventListener("contextmenu", (event) => event.preventDefault(), options);
    canvas.addEventListener("wheel", (event) => {
      event.preventDefault();
      this.#wheel -= event.deltaY / notchSizes[event.deltaMode];
      follow(event);
    }, options);
  }

  /**
   * @param {string} button
   * @param {HTMLElement} cap
   * @param {AddEventListenerOptions} options
   */
  #followTouches(button, cap, options) {
    cap.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      cap.setPointerCapture(event.pointerId);
      this.#touched.add(button);
      this.#report();
    }, options);
    cap.addEventListener("lostpointercapture", () => {
      this.#touched.delete(button);
      this.#report();
    }, options);
    cap.addEventListener("contextmenu", (event) => event.preventDefault(), options);
  }

  #readGamepads() {
    // Some browsers offer gamepads only to a page on localhost or HTTPS.
    const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad !== null);
    this.#onGamepad = this.#buttonsWhere(({ gamepad, stick }) =>
      pads.some((pad) => gamepad.some((i) => pad.buttons[i]?.pressed) || (stick && pad.axes[stick[0]] * stick[1] > stickThreshold)),
    );
    this.#report();
  }

  /** @param {(binding: import("./bindings.js").Binding) => boolean} isDown */
  #buttonsWhere(isDown) {
    return [...this.#bindings].filter(([, binding]) => isDown(binding)).map(([name]) => name);
  }

  #report() {
    const down = [...this.#buttonsWhere(({ code }) => this.#keys.has(code)), ...this.#touched, ...this.#onGamepad];
    const held = {
      buttons: this.#open.buttons.filter((name) => down.includes(name)),
      keys: [...this.#keys.values()].filter((name) => name !== undefined),
      pointer: this.#pointer,
    };
    const wheel = Math.max(-mostNotches, Math.min(mostNotches, Math.trunc(this.#wheel)));
    const text = JSON.stringify(held);
    if (text === this.#lastSent && wheel === 0) return;
    this.#lastSent = text;
    this.#wheel -= wheel;
    this.#send({ type: "input", arguments: { ...held, wheel } });
  }
}
