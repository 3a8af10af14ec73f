import { icon, make } from "./dom.js";

/**
 * What the trees of a session share.
 * @typedef {object} Forest
 * @property {Set<string>} open the paths whose contents show
 * @property {(path: string) => void} toggle
 * @property {((path: string) => void) | null} why
 * @property {(path: string) => void} pin
 * @property {(path: string) => boolean} isPinned
 */

/**
 * @typedef {object} Branching
 * @property {Record<string, unknown>} contents one level of each open path
 * @property {number} firstItem the number of a list's first item
 * @property {boolean} [canPin]
 * @property {Set<string>} [hidden] names by which a local is reached just now, not the variable
 */

/** An engine writes what it leaves out of a value as "[table of 3]", "[Object]" or "(1.0, 2.0)". */
const standIn = /^(\[(?!function|thread|Callable|Signal|RID|error|\d+ more).+\]|\(.+, .+\))$/;
const notText = /^(\[.+\]|\(.+, .+\)|<.+>.*|(…|\.\.\.) .+)$/;
const plainName = /^[A-Za-z_][\w]*$/;

/** @type {(value: unknown) => value is object} */
const isContainer = (value) => typeof value === "object" && value !== null;

/**
 * @param {unknown} value
 * @returns {string}
 */
function brief(value) {
  if (Array.isArray(value)) return `[${value.slice(0, 8).map(brief).join(", ")}${value.length > 8 ? ", …" : ""}]`;
  if (isContainer(value)) return `{${Object.entries(value).slice(0, 8).map(([key, part]) => `${key}: ${brief(part)}`).join(", ")}}`;
  return typeof value === "string" && notText.test(value) ? value : JSON.stringify(value);
}

/**
 * @param {string} path
 * @param {string} key
 */
function pathTo(path, key) {
  if (plainName.test(key)) return `${path}.${key}`;
  return /^-?\d+(\.\d+)?$/.test(key) ? `${path}[${key}]` : `${path}[${JSON.stringify(key)}]`;
}

/** Variables, with what is in those that are open. A row lasts as long as its path, so that it keeps the focus and a click. */
export class Tree {
  #root;
  #forest;
  /** @type {Map<string, ReturnType<Tree["makeRow"]>>} */
  #rows = new Map();

  /**
   * @param {HTMLElement} root
   * @param {Forest} forest
   */
  constructor(root, forest) {
    this.#root = root;
    this.#forest = forest;
  }

  /**
   * @param {[string, unknown][]} variables
   * @param {Branching} branching
   * @param {boolean} hasMoved whether these are of another moment than the last, so that changes are marked anew
   */
  show(variables, { contents, firstItem, canPin, hidden }, hasMoved) {
    const before = this.#rows;
    this.#rows = new Map();
    /** @type {(name: string, path: string, listed: unknown, depth: number) => void} */
    const add = (name, path, listed, depth) => {
      const parts = before.get(path) ?? this.makeRow(name, path, depth);
      const isHidden = depth === 0 && Boolean(hidden?.has(name));
      const opens = !isHidden && (isContainer(listed) ? Object.keys(listed).length > 0 : typeof listed === "string" && standIn.test(listed));
      const isOpen = opens && this.#forest.open.has(path);
      const text = brief(listed);
      if (hasMoved) parts.row.classList.toggle("changed", before.has(path) && parts.value.textContent !== text);
      if (parts.value.textContent !== text) parts.value.textContent = text;
      parts.value.dataset.kind = opens || text !== JSON.stringify(listed) ? "other" : typeof listed;
      parts.value.disabled = parts.name.disabled = isHidden;
      parts.name.ariaExpanded = opens ? String(isOpen) : null;
      parts.pin.hidden = !canPin || isHidden || !["number", "boolean"].includes(typeof listed);
      parts.pin.ariaPressed = String(this.#forest.isPinned(path));
      this.#rows.set(path, parts);

      const inside = isContainer(contents[path]) ? contents[path] : listed;
      if (!isOpen || !isContainer(inside)) return;
      for (const [key, value] of Object.entries(inside)) {
        const item = Array.isArray(inside) ? String(Number(key) + firstItem) : key;
        add(item, pathTo(path, item), value, depth + 1);
      }
    };
    for (const [name, value] of variables) add(name, name, value, 0);

    for (const [path, { row }] of before) if (!this.#rows.has(path)) row.remove();
    let next = this.#root.firstElementChild;
    for (const { row } of this.#rows.values()) {
      if (row === next) next = row.nextElementSibling;
      else this.#root.insertBefore(row, next);
    }
  }

  /**
   * @private
   * @param {string} label
   * @param {string} path
   * @param {number} depth
   */
  makeRow(label, path, depth) {
    const forest = this.#forest;
    const why = () => forest.why?.(path);
    const name = Object.assign(make("button", "name", label), { title: path, onclick: () => (name.ariaExpanded ? forest.toggle(path) : why()) });
    const value = Object.assign(make("button", "value"), { title: forest.why ? `Why does ${path} have this value?` : "", onclick: why });
    const pin = Object.assign(make("button", "pin", icon("plot")), { title: `Plot ${path}`, ariaLabel: `Plot ${path}`, onclick: () => forest.pin(path) });
    const row = make("div", "variable", name, value, pin);
    row.dataset.path = path;
    row.style.setProperty("--depth", String(depth));
    return { row, name, value, pin };
  }
}
