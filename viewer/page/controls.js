/** @import {Open, Pointer, Send} from "./protocol.js" */
/** @import {Pad} from "./pad.js" */
/** @import {Screen} from "./screen.js" */
import { bind } from "./bindings.js";
import { Keyboard } from "./keyboard.js";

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
  #keyboard;
  #wishes;
  /** @type {Map<number, {button?: string, key?: string}>} the cap under each pointer that went down on the pad */
  #touches = new Map();
  /** @type {string[]} */
  #onGamepad = [];
  /** @type {Pointer | null} */
  #pointer = null;
  #wheel = 0;
  #lastSent = "";
  #polling = setInterval(() => this.#readGamepads(), gamepadMillis);

  /**
   * @param {Open} open
   * @param {{screen: Screen, pad: Pad, field: HTMLInputElement}} parts
   * @param {Send} send
   * @param {() => {listens?: true, breaks?: true}} wishes how the person wants the game played just now
   */
  constructor(open, { screen, pad, field }, send, wishes) {
    this.#open = open;
    this.#send = send;
    this.#bindings = bind(open);
    this.#wishes = wishes;
    this.#keyboard = new Keyboard(open, (text) => this.#report(text));
    const options = { signal: this.#listening.signal, capture: true, passive: false };
    addEventListener("keydown", (event) => this.#keyDown(event, screen.stage), options);
    addEventListener("keyup", (event) => this.#keyboard.release(event), options);
    // A button that was clicked would keep the focus, and take Space and Enter.
    addEventListener("click", ({ target }) => isForTyping(target) || screen.stage.focus({ preventScroll: true }), options);
    // The key-up of whatever is held would go to another window.
    addEventListener("blur", (event) => event.target === window && this.#letGo(), options);
    document.addEventListener("visibilitychange", () => document.hidden && send({ type: "hand_back" }), options);
    if (open.pointer) this.#followPointer(screen, options);
    if (open.keyboard) this.#keyboard.followField(field, options);
    this.#followTouches(pad, options);
    this.#report();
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
    // Someone who has gone to a button with Tab needs these to work it.
    const isOnPage = event.target !== stage && event.target !== document.body && ["Tab", "Enter", " "].includes(event.key);
    if (!isOnPage && !isForTyping(event.target)) this.#keyboard.press(event, [...this.#bindings.values()].some(({ code }) => code === event.code));
  }

  #letGo() {
    this.#keyboard.letGo();
    this.#touches.clear();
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
   * @param {Pad} pad
   * @param {AddEventListenerOptions} options
   */
  #followTouches(pad, options) {
    /** @param {PointerEvent} event */
    const follow = (event) => {
      this.#touches.set(event.pointerId, pad.capAt(event));
      this.#report();
    };
    pad.root.addEventListener("pointerdown", (event) => {
      event.preventDefault();
      pad.root.setPointerCapture(event.pointerId);
      follow(event);
    }, options);
    pad.root.addEventListener("pointermove", (event) => this.#touches.has(event.pointerId) && follow(event), options);
    for (const end of /** @type {const} */ (["pointerup", "pointercancel"])) {
      pad.root.addEventListener(end, (event) => {
        this.#touches.delete(event.pointerId);
        this.#report();
      }, options);
    }
    pad.root.addEventListener("contextmenu", (event) => event.preventDefault(), options);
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

  /** @param {string} [typed] */
  #report(typed) {
    const touches = [...this.#touches.values()];
    const down = [...this.#buttonsWhere(({ code }) => this.#keyboard.holds(code)), ...touches.map(({ button }) => button), ...this.#onGamepad];
    const held = {
      buttons: this.#open.buttons.filter((name) => down.includes(name)),
      keys: [...this.#keyboard.names, ...touches.flatMap(({ key }) => key ?? [])],
      pointer: this.#pointer,
      ...this.#wishes(),
    };
    const wheel = Math.max(-mostNotches, Math.min(mostNotches, Math.trunc(this.#wheel)));
    const state = JSON.stringify(held);
    if (state === this.#lastSent && wheel === 0 && !typed) return;
    this.#lastSent = state;
    this.#wheel -= wheel;
    this.#send({ type: "input", arguments: { ...held, wheel, text: typed || undefined } });
  }
}

/** @param {EventTarget | null} target */
export function isForTyping(target) {
  return target instanceof Element && target.closest("input:not([type=range]), select") !== null;
}
