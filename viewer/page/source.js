/** @import {Act} from "./actions.js" */
/** @import {Breakpoint, Place} from "./protocol.js" */
import { latestOnly } from "./actions.js";
import { CodeView } from "./code.js";
import { find, make } from "./dom.js";

const codeFile = /\.(lua|p8|p8\.png|gd|[cm]?[jt]sx?|py)$/i;

/**
 * Reads "file:line", alone or as the end of a line of a stack.
 * @param {string} text
 * @returns {Place}
 */
export function placeIn(text) {
  const [, file, line] = text.match(/\((.+):(\d+)\)$/) ?? text.match(/^(.+):(\d+)$/) ?? [];
  return file ? { file, line: Number(line) } : {};
}

/** The game's files, one at a time, with the lines that matter marked. */
export class Source {
  /** @type {(at: string, isSet: boolean) => void} */
  onToggle = () => {};
  #root;
  #act;
  #title;
  #files;
  #view;
  /** @type {Record<string, number>} */
  #sizes = {};
  #run = "";
  /** The file in the view, and the run that it is from. */
  #shown = { name: "", run: "" };
  /** @type {Breakpoint[]} */
  #breakpoints = [];
  /** @type {{paused?: Place, failed?: Place, chosen?: Place}} */
  #marks = {};
  #show = latestOnly((/** @type {Place} */ place) => this.#load(place).catch((error) => this.#say(error.message)));

  /**
   * @param {HTMLElement} root
   * @param {Act} act
   * @param {string} title the game's
   */
  constructor(root, act, title) {
    this.#root = root;
    this.#act = act;
    this.#title = title;
    this.#files = /** @type {HTMLSelectElement} */ (find(root, ".files"));
    this.#files.onchange = () => this.#show({ file: this.#files.value });
    this.#files.onfocus = () => this.#list().catch(() => {}); // a game may have read more; if not, the list stays
    this.#view = new CodeView(find(root, ".code"), (line) => {
      const set = this.#breakpoints.find(({ at }) => this.#lineOf(placeIn(at ?? "")) === line);
      this.onToggle(set?.at ?? `${this.#shown.name}:${line}`, Boolean(set));
    });
  }

  /**
   * @param {string} run after a reset or a reload, the files may have changed
   * @param {Breakpoint[]} breakpoints
   */
  follow(run, breakpoints) {
    this.#breakpoints = breakpoints;
    if (run !== this.#run) {
      this.#run = run;
      this.#marks = {};
      this.#show({ file: this.#shown.name });
    }
    this.#mark();
  }

  /** @param {{paused?: Place, failed?: Place}} stop where the game stands inside a frame, if it does */
  showStop({ paused, failed }) {
    const place = paused ?? failed;
    this.#marks = { paused, failed, chosen: place ? undefined : this.#marks.chosen };
    if (place?.file) this.#show(place);
    this.#mark();
  }

  /** @param {Place} place */
  visit(place) {
    if (!place.file) return;
    this.#marks.chosen = place;
    this.#show(place);
  }

  /** @param {Place} place */
  async #load({ file, line, source }) {
    const run = this.#run;
    if (run !== this.#shown.run || !this.#listed(file)) await this.#list();
    const name = file ? this.#listed(file) : this.#mainFile();
    if (!name) return this.#say(file ? `${file} is not among the files that the game has read.${source ? ` Line ${line} is: ${source}` : ""}` : "This game has no source to show.");
    if (name !== this.#shown.name || run !== this.#shown.run) {
      this.#view.open(name, (await this.#act("source", { file: name })).text);
      this.#shown = { name, run };
    }
    this.#files.value = name;
    this.#say("");
    this.#mark();
    if (line) this.#view.reveal(line);
  }

  async #list() {
    const before = Object.keys(this.#sizes).join();
    this.#sizes = (await this.#act("source")).sizes;
    const names = Object.keys(this.#sizes);
    if (names.join() === before) return;
    const inOrder = names.toSorted((a, b) => Number(codeFile.test(b)) - Number(codeFile.test(a)));
    this.#files.replaceChildren(...inOrder.map((name) => Object.assign(make("option", "", name), { value: name, selected: name === this.#shown.name })));
  }

  /**
   * An engine names a file from its project's folder, and the list from the game's, or by its URL.
   * @param {string} [file]
   */
  #listed(file = "") {
    const matches = Object.keys(this.#sizes).filter((name) => `/${name}`.endsWith(`/${file}`) || file.endsWith(`/${name}`));
    return matches.includes(file) ? file : matches.toSorted((a, b) => a.length - b.length)[0];
  }

  #mainFile() {
    /** @param {string} name */
    const rank = (name) => Number(codeFile.test(name)) * (1 + 2 * Number(name === this.#title) + Number(/(^|\/)(main|game)\.\w+$/.test(name)));
    return Object.keys(this.#sizes).toSorted((a, b) => rank(b) - rank(a) || this.#sizes[b] - this.#sizes[a])[0];
  }

  /**
   * Returns 0 for a place in another file.
   * @param {Place} [place]
   */
  #lineOf(place) {
    return (place?.file && this.#listed(place.file) === this.#shown.name && place.line) || 0;
  }

  #mark() {
    const { paused, failed, chosen } = this.#marks;
    this.#view.mark(
      { paused: this.#lineOf(paused), failed: this.#lineOf(failed), chosen: this.#lineOf(chosen) },
      this.#breakpoints.map(({ at }) => this.#lineOf(placeIn(at ?? ""))),
    );
  }

  /** @param {string} text why the file that was asked for does not show, or nothing */
  #say(text) {
    Object.assign(find(this.#root, ".trouble"), { textContent: text, hidden: !text });
  }
}
