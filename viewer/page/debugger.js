/** @import {Act} from "./actions.js" */
/** @import {Breakpoint, Open, Outline, Place, Variables} from "./protocol.js" */
/** @import {Timeline} from "./timeline.js" */
import { latestOnly, sleep } from "./actions.js";
import { find, icon, make } from "./dom.js";
import { Findings } from "./findings.js";
import { placeIn, Source } from "./source.js";
import { Tracks } from "./tracks.js";
import { Tree } from "./tree.js";

/** Variables that take longer than this to read are not read while a person plays, as the game would stutter. */
const quickMillis = 25;
const mostOpen = 256;

/** @typedef {{open: Open, act: Act, timeline: Timeline, why: (path: string) => void, replay: () => void}} Parts */

/** The panels of a tile that is being debugged. While they are out of sight, they ask the session nothing. */
export class Debugger {
  #root;
  #parts;
  #source;
  #tracks;
  #findings;
  #variables;
  #locals;
  /** @type {Set<string>} */
  #open = new Set();
  /** @type {Variables | null} */
  #last = null;
  /** The moment of the last variables, and the place at which the game was stopped then. */
  #moment = "";
  #stop = "";
  #listedBreakpoints = "";
  #readMillis = 0;
  #isShown = false;
  #isPlayed = false;
  #read = latestOnly(() => this.#readVariables());

  /**
   * @param {HTMLElement} root the tile
   * @param {Parts} parts
   */
  constructor(root, parts) {
    const { open, act, timeline } = parts;
    this.#root = root;
    this.#parts = parts;
    this.#source = new Source(find(root, ".source"), act, open.title);
    this.#tracks = new Tracks(find(root, ".tracks"), act, timeline, () => this.#showVariables(false));
    this.#findings = new Findings(find(root, ".source"), act, async () => (await timeline.change("follow")) && parts.replay());
    const forest = {
      open: this.#open,
      toggle: (/** @type {string} */ path) => this.#toggle(path),
      why: open.actions.includes("why") ? parts.why : null,
      pin: (/** @type {string} */ path) => this.#tracks.togglePin(path),
      isPinned: (/** @type {string} */ path) => this.#tracks.isPinned(path),
    };
    this.#variables = new Tree(find(root, ".globals"), forest);
    this.#locals = new Tree(find(root, ".locals"), forest);
    find(root, ".variables input").oninput = () => this.#showVariables(false);

    const pauses = open.actions.includes("breakpoint");
    find(root, ".motions").hidden = find(root, ".breakpoints").hidden = !pauses;
    if (pauses) this.#source.onToggle = (at, clear) => timeline.change("breakpoint", { at, clear });
    for (const button of this.#motions()) button.onclick = () => timeline.change("move", { motion: button.value });
    timeline.follow(() => this.#follow());
  }

  /**
   * @param {boolean} isShown
   * @param {boolean} isPlayed whether a person has the controls
   */
  setStanding(isShown, isPlayed) {
    if (isShown === this.#isShown && isPlayed === this.#isPlayed) return;
    this.#isShown = isShown;
    this.#isPlayed = isPlayed;
    this.#tracks.setActive(isShown && !isPlayed);
    this.#follow();
  }

  /** @param {Place} place */
  visit(place) {
    this.#findings.showTab("code");
    find(this.#root, ".source").scrollIntoView({ block: "nearest" });
    this.#source.visit(place);
  }

  #motions() {
    return find(this.#root, ".motions").querySelectorAll("button");
  }

  #follow() {
    const { outline, end } = this.#parts.timeline;
    if (!this.#isShown || !outline) return;
    const isPaused = outline.state === "break";
    const canRun = !this.#isPlayed && (isPaused || outline.state === "ready" || outline.carries_on);
    for (const button of this.#motions()) {
      button.disabled = !canRun || (!isPaused && (button.value === "out" || (button.value === "continue" && outline.frame === end)));
    }
    this.#source.follow(outline.run, outline.breakpoints);
    this.#findings.follow(`${outline.run} ${outline.findings}`);
    this.#showBreakpoints(outline.breakpoints);
    this.#read(null);
  }

  /** @param {string} path */
  #toggle(path) {
    if (!this.#open.has(path)) this.#open.add(path);
    else for (const other of this.#open) if (`${other}.`.startsWith(`${path}.`) || other.startsWith(`${path}[`)) this.#open.delete(other);
    this.#showVariables(false);
    this.#read(null);
  }

  async #readVariables() {
    const { act, open, timeline } = this.#parts;
    const panel = find(this.#root, ".variables");
    if (!open.actions.includes("variables")) return this.#say("This engine cannot read a game's variables.");
    if (this.#isPlayed && this.#readMillis > quickMillis) return void (panel.ariaBusy = "true");
    const { run, branch } = /** @type {Outline} */ (timeline.outline);
    const began = performance.now();
    try {
      this.#last = /** @type {Variables} */ (await act("variables", { open: [...this.#open, ...(this.#last?.variables?.self ? ["self"] : [])].slice(-mostOpen) }));
    } catch (error) {
      panel.ariaBusy = "true";
      return this.#say(/** @type {Error} */ (error).message);
    }
    this.#readMillis = performance.now() - began;
    const { frame, at, error } = this.#last;
    const stop = JSON.stringify([at, error, (at || error) && frame]);
    const moment = `${run} ${branch} ${frame} ${stop}`;
    panel.ariaBusy = null;
    this.#showVariables(moment !== this.#moment);
    if (`${run} ${stop}` !== this.#stop) this.#showStop(this.#last);
    this.#moment = moment;
    this.#stop = `${run} ${stop}`;
    // The session serves one request at a time, so most of it is left to the agent.
    await sleep(Math.min(2 * this.#readMillis, 500));
  }

  /** @param {boolean} hasMoved */
  #showVariables(hasMoved) {
    if (!this.#last) return;
    const { at, first_item: firstItem, open: contents = {} } = this.#last;
    const variables = this.#last.variables ?? {};
    // Some engines give the file's variables as upvalues too.
    const upvalues = Object.entries(at?.upvalues ?? {}).filter(([name, value]) =>
      !String(value).startsWith("[function") && !(name in variables && (typeof value === "object" || value === variables[name])));
    // An engine that lists its scene as self means the paused object by that inside a frame.
    const self = Object.entries(contents).filter(([path]) => at && path === "self" && "self" in variables);
    const locals = [...new Map([...self, ...upvalues, ...Object.entries(at?.locals ?? {})])];
    const word = /** @type {HTMLInputElement} */ (find(this.#root, ".variables input")).value.trim().toLowerCase();
    /** @param {[string, unknown][]} all */
    const matching = (all) => all.filter(([name]) => name.toLowerCase().includes(word));
    // Constants and classes, which have capitals, seldom change.
    const listed = matching(Object.entries(variables)).toSorted(([a], [b]) => Number(/^[A-Z]/.test(a)) - Number(/^[A-Z]/.test(b)));
    find(this.#root, ".scope").hidden = locals.length === 0;
    this.#locals.show(matching(locals), { contents, firstItem }, hasMoved);
    this.#variables.show(listed, { contents, firstItem, canPin: true, hidden: new Set(locals.map(([name]) => name)) }, hasMoved);
    this.#say(listed.length > 0 ? "" : word ? "Nothing matches." : "The game lists no variables.");
  }

  /** @param {string} text */
  #say(text) {
    Object.assign(find(this.#root, ".variables .remark"), { textContent: text, hidden: !text });
  }

  /** @param {Variables} variables */
  #showStop({ at, error }) {
    if (at || error) this.#findings.showTab("code");
    this.#source.showStop(error ? { failed: error.file ? error : at ?? undefined } : { paused: at ?? undefined });
    const calls = (at ?? error)?.stack ?? [];
    find(this.#root, ".stack .list").replaceChildren(...calls.map((call) => this.#link(call, placeIn(call))));
  }

  /** @param {Breakpoint[]} breakpoints */
  #showBreakpoints(breakpoints) {
    const listed = JSON.stringify(breakpoints);
    if (listed === this.#listedBreakpoints) return;
    this.#listedBreakpoints = listed;
    find(this.#root, ".breakpoints .list").replaceChildren(...breakpoints.map(({ at, on_write, when }) => {
      const label = `${at ?? `a write to ${on_write}`}${when ? ` when ${when}` : ""}`;
      const remove = Object.assign(make("button", "icon", icon("close")), { title: "Remove", ariaLabel: `Remove the breakpoint at ${label}` });
      remove.onclick = () => this.#parts.timeline.change("breakpoint", { at, on_write, clear: true });
      return make("div", "point", this.#link(label, placeIn(at ?? "")), remove);
    }));
  }

  /**
   * @param {string} label
   * @param {Place} place
   */
  #link(label, place) {
    return Object.assign(make("button", "place", label), { title: label, disabled: !place.file, onclick: () => this.visit(place) });
  }
}
