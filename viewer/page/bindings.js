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
 * @param {string[]} buttons
 * @returns {Map<string, Binding>}
 */
export function bind(buttons) {
  const bindings = new Map([...byName].filter(([name]) => buttons.includes(name)));
  const others = buttons.filter((name) => !byName.has(name)).slice(0, spareLetters.length);
  others.forEach((name, i) => {
    const letter = spareLetters[i];
    bindings.set(name, { label: letter, code: `Key${letter}`, gamepad: i < spareGamepadButtons ? [i] : [] });
  });
  return bindings;
}

/** @param {Open} open */
export function describeBindings({ buttons, keyboard, pointer, live }) {
  const bindings = [...bind(buttons)];
  const hints = bindings.filter(([, { label }]) => label).map(([name, { label }]) => [label, `presses ${name.toUpperCase()}`]);
  if (bindings.some(([, { stick }]) => stick)) hints.unshift(["Arrows", "move"]);
  if (live && keyboard) hints.push(["Keys", "go to the app"]);
  if (live && pointer) hints.push(["Click, drag, scroll", "on the picture"]);
  hints.push(["Esc", "hands back"]);
  return hints.map(([key, meaning]) => make("span", "", make("kbd", "", key), ` ${meaning}`));
}

const namedKeys = new Map([
  [" ", "space"], ["ArrowLeft", "left"], ["ArrowRight", "right"], ["ArrowUp", "up"], ["ArrowDown", "down"], ["Enter", "enter"],
  ["Escape", "escape"], ["Tab", "tab"], ["Backspace", "backspace"], ["Delete", "delete"], ["Shift", "shift"],
]);

/**
 * Returns what a plugin calls a key, if it has a name for it.
 * @param {KeyboardEvent} event
 */
export function keyName({ key }) {
  return namedKeys.get(key) ?? ([...key].length === 1 ? key : undefined);
}
