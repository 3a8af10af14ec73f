/** @import {Act} from "./actions.js" */
/** @import {Outline} from "./protocol.js" */
import { latestOnly, sleep } from "./actions.js";
import { showFailure } from "./shell.js";

const refreshMillis = 150;

/** What the page knows of a session's timeline, and the one way to move the session along it. */
export class Timeline {
  /** @type {Outline | null} */
  outline = null;
  /** @type {((outline: Outline) => void)[]} */
  #followers = [];
  /** @type {Promise<unknown>} */
  #lastChange = Promise.resolve();
  #act;
  #refresh;

  /** @param {Act} act */
  constructor(act) {
    this.#act = act;
    this.#refresh = latestOnly(async () => {
      const known = this.outline;
      const outline = await act("timeline").catch(() => null); // the tile says what became of the session
      // A change that has answered meanwhile may be the later of the two.
      if (this.outline !== known) this.refresh();
      else if (outline) this.#take(outline);
      await sleep(refreshMillis);
    });
  }

  /** The last frame of the current branch. */
  get end() {
    return this.outline?.branches[this.outline.branch].to ?? 0;
  }

  /** The frames that the width of the timeline stands for. */
  get span() {
    return Math.max(1, ...(this.outline?.branches ?? []).map(({ to }) => to));
  }

  /** @param {(outline: Outline) => void} follower is told whenever the session may have changed */
  follow(follower) {
    this.#followers.push(follower);
    if (this.outline) follower(this.outline);
  }

  refresh() {
    this.#refresh(null);
  }

  /**
   * Runs an action that returns the outline, after those before it: sent together, they could pass each other.
   * @param {string} action
   * @param {object | (() => object)} [args] as a function, they are worked out when its turn comes
   * @returns {Promise<Outline | null>} null if it was refused, which the person has then been told
   */
  change(action, args) {
    const changed = this.#lastChange.then(() => this.#act(action, typeof args === "function" ? args() : args)).then(
      (outline) => this.#take(outline),
      (error) => {
        showFailure(error);
        this.refresh();
        return null;
      },
    );
    return (this.#lastChange = changed);
  }

  /** @param {Outline} outline */
  #take(outline) {
    this.outline = outline;
    for (const follower of this.#followers) follower(outline);
    return outline;
  }
}

/**
 * Returns the last frame that two branches have in common.
 * @param {Outline} outline
 * @param {number} one
 * @param {number} other
 */
export function lastSharedFrame({ branches }, one, other) {
  let frame = Infinity;
  // A branch is numbered after its parent.
  for (; one !== other; [one, other] = [Math.min(one, other), branches[Math.max(one, other)].parent ?? 0]) {
    frame = Math.min(frame, branches[Math.max(one, other)].from);
  }
  return frame;
}
