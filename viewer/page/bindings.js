// Which keys and gamepad buttons stand for a session's buttons. All that is known of those is their names and order.
/** @import {Open} from "./protocol.js" */
import { make } from "./dom.js";

/**
 * @typedef {object} Binding
 * @property {string} label
 * @property {string} code the key, by its place on the keyboard
 * @property {number[]} gamepad buttons of the standard layout
 * @property {[axis: number, sign: number]} [stick]
 */

/** @type {Map<string, Binding>} */
const byName = new Map([
  ["left", { label: "", code: "ArrowLeft", gamepad: [14], stick: [0, -1] }],
  ["right", { label: "", code: "ArrowRight", gamepad: [15], stick: [0, 1] }],
  ["up", { label: "", code: "ArrowUp", gamepad: [12], stick: [1, -1] }],
  ["down", { label: "", code: "ArrowDown", gamepad: [13], stick: [1, 1] }],
  ["start", { label: "Enter", code: "Enter", gamepad: [9] }],
  ["pause", { label: "Enter", code: "Enter", gamepad: [9] }],
  ["select", { label: "Backspace", code: "Backspace", gamepad: [8] }],
]);

// A gamepad's own buttons, in the standard layout's order. They take no key, as such a game has the keyboard too.
"a b x y lb rb lt rt back start ls rs up down left right".split(" ")
  .forEach((name, i) => byName.set(`pad_${name}`, { label: "", code: "none", gamepad: [i] }));

/** The other buttons take these in turn. */
const spareLetters = "ZXCVASDFQWERTYUIOPGHJKLBNM";
const spareGamepadButtons = 8;

/**
 * @param {Open} open
 * @returns {Map<string, Binding>}
 */
export function bind({ buttons, mapsKeys }) {
  /** @type {Map<string, Binding>} */
  const bindings = new Map();
  let spare = 0;
  for (const name of buttons) {
    // Such a game's buttons are its actions, with names like move_left.
    const known = byName.get(name) ?? (mapsKeys ? byName.get(name.split("_").at(-1) ?? "") : undefined);
    const letter = spareLetters[spare];
    if (!known && !letter) continue;
    const binding = known ?? { label: letter, code: `Key${letter}`, gamepad: spare < spareGamepadButtons ? [spare] : [] };
    bindings.set(name, mapsKeys ? { ...binding, label: "", code: "none" } : binding);
    spare += Number(!known);
  }
  return bindings;
}

/** @param {Open} open */
export function describeBindings(open) {
  const { keyboard, pointer, live } = open;
  const bindings = [...bind(open)].filter(([, { code }]) => code !== "none");
  const hints = bindings.filter(([, { label }]) => label).map(([name, { label }]) => [label, `presses ${name.toUpperCase()}`]);
  if (bindings.some(([, { stick }]) => stick)) hints.unshift(["Arrows", "move"]);
  if (bindings.length === 0 && keyboard) hints.push(["Keys", `go to the ${live ? "app" : "game"}`]);
  if (bindings.length === 0 && pointer) hints.push(["Click, drag, scroll", "on the picture"]);
  hints.push(["Esc", "hands back"]);
  return hints.map(([key, meaning]) => make("span", "", make("kbd", "", key), ` ${meaning}`));
}

const namedKeys = new Map([
  [" ", "space"], ["ArrowLeft", "left"], ["ArrowRight", "right"], ["ArrowUp", "up"], ["ArrowDown", "down"], ["Enter", "enter"],
  ["Escape", "escape"], ["Tab", "tab"], ["Backspace", "backspace"], ["Delete", "delete"], ["Shift", "shift"],
  ["Control", "ctrl"],
]);

/**
 * Returns what a plugin calls a key, if it has a name for it.
 * @param {KeyboardEvent} event
 */
export function keyName({ key }) {
  return namedKeys.get(key) ?? ([...key].length === 1 ? key : undefined);
}
