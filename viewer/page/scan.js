/** @import {Act} from "./actions.js" */
/** @import {Happening, HeldFrames, Outline, Scanned} from "./protocol.js" */
/** @import {Timeline} from "./timeline.js" */
import { latestOnly, sleep } from "./actions.js";
import { lastSharedFrame } from "./timeline.js";

/** The pause between two stretches, in which the agent's calls and the scrubber get their turn. */
const restMillis = 30;

/** What happened in each frame of the current branch. The session replays it for this, a short stretch at a time. */
export class Scan {
  isActive = false;
  /** @type {Map<string, (number | null)[]>} the numbers of each pinned path, by frame */
  values = new Map();
  /** @type {HeldFrames[]} */
  held = [];
  /** @type {Happening[]} */
  sounds = [];
  /** @type {Happening[]} */
  errors = [];
  /** The last frame that those three cover. */
  to = -1;
  /** Why it has stopped short, if it has. */
  failure = "";
  #act;
  #timeline;
  #onNews;
  #run = "";
  #branch = 0;
  #resume = latestOnly(async () => {
    while (this.isActive && (await this.#scanStretch())) await sleep(restMillis);
  });

  /**
   * @param {Act} act
   * @param {Timeline} timeline
   * @param {() => void} onNews
   */
  constructor(act, timeline, onNews) {
    this.#act = act;
    this.#timeline = timeline;
    this.#onNews = onNews;
  }

  /** Drops what no longer holds, and goes on with what is missing. */
  update() {
    const { outline, end } = this.#timeline;
    if (!outline) return;
    // Edits may have followed the frame at which two branches part.
    const kept = outline.run === this.#run && outline.branches[this.#branch] ? lastSharedFrame(outline, this.#branch, outline.branch) - 1 : -1;
    this.#cutTo(Math.min(kept, this.#lastWhole(outline, end)));
    this.#run = outline.run;
    this.#branch = outline.branch;
    this.#resume(null);
  }

  /**
   * @param {Outline} outline
   * @param {number} end
   */
  #lastWhole({ state, frame }, end) {
    return state === "break" && frame === end ? end - 1 : end;
  }

  /** @param {number} frame */
  #cutTo(frame) {
    if (frame >= this.to) return;
    this.to = frame;
    this.held = this.held.filter(({ from }) => from <= frame).map((held) => ({ ...held, to: Math.min(held.to, frame) }));
    this.sounds = this.sounds.filter((sound) => sound.frame <= frame);
    this.errors = this.errors.filter((error) => error.frame <= frame);
    for (const numbers of this.values.values()) numbers.splice(frame + 1);
  }

  /** @returns {Promise<boolean>} whether to go on */
  async #scanStretch() {
    const { outline, end } = this.#timeline;
    const pinned = [...this.values];
    const known = Math.min(this.to, ...pinned.map(([, numbers]) => numbers.length - 1));
    if (!outline || known >= this.#lastWhole(outline, end)) return false;
    const from = Math.max(known, 0);
    const branch = this.#branch;
    /** @type {Scanned | null} */
    const scanned = await this.#act("scan", { branch, from, paths: pinned.map(([path]) => path) }).catch((error) => {
      this.failure = error.message;
      this.#onNews();
      return null;
    });
    if (scanned?.run !== this.#run || branch !== this.#branch || known > this.to) return false; // an update follows
    if (scanned.to < from) return true; // no runner is there yet
    for (const [i, [, numbers]] of pinned.entries()) numbers.splice(from, Infinity, ...scanned.values[i]);
    for (const held of scanned.held.filter(({ to }) => to > this.to)) this.#addHeld({ ...held, from: Math.max(held.from, this.to + 1) });
    this.sounds.push(...scanned.sounds.filter(({ frame }) => frame > this.to));
    this.errors.push(...scanned.errors.filter(({ frame }) => frame > this.to));
    this.to = Math.max(this.to, scanned.to);
    this.failure = "";
    this.#onNews();
    return scanned.to > known;
  }

  /** @param {HeldFrames} held */
  #addHeld(held) {
    const last = this.held.at(-1);
    if (last?.names.join() === held.names.join()) last.to = held.to;
    else this.held.push(held);
  }
}
