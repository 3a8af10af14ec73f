/** @import {Driver} from "./protocol.js" */
/** @import {Timeline} from "./timeline.js" */
import { sleep } from "./actions.js";
import { find } from "./dom.js";

/** @typedef {{obstacle: string, driver: Driver, isAgentBusy: boolean, canTakeOver: boolean}} Standing */

/** The buttons that go back a frame, play or pause, and go forward a frame. */
export class Transport {
  #root;
  #timeline;
  #hands;
  /** @type {Standing} */
  #standing = { obstacle: "", driver: "", isAgentBusy: false, canTakeOver: false };
  /** @type {object | null} stands for the replay that is under way */
  #replay = null;

  /**
   * @param {HTMLElement} root
   * @param {Timeline} timeline
   * @param {{takeOver: () => void, handBack: () => void, pauseAgent: () => void}} hands
   */
  constructor(root, timeline, hands) {
    this.#root = root;
    this.#timeline = timeline;
    this.#hands = hands;
    find(root, ".back").onclick = () => this.#step("seek", () => ({ frame: Math.max(0, (timeline.outline?.frame ?? 0) - 1) }));
    find(root, ".forward").onclick = () => this.#step("forward");
    find(root, ".play").onclick = ({ detail }) => detail > 1 || this.#playOrPause();
    timeline.follow(() => this.#show());
  }

  /** @param {Standing} standing */
  setStanding(standing) {
    this.#standing = standing;
    if (standing.obstacle) this.#replay = null;
    this.#show();
  }

  stop() {
    this.#replay = null;
    this.#show();
  }

  /** Plays what lies ahead at its true speed, up to a breakpoint, an error or the end. */
  async replay() {
    const timeline = this.#timeline;
    const mine = (this.#replay = {});
    this.#show();
    for (let due = performance.now(); this.#replay === mine && timeline.outline && timeline.outline.frame < timeline.end; ) {
      const period = 1000 / timeline.outline.fps;
      const frames = 1 + Math.floor(Math.max(0, Math.min(performance.now() - due, 500)) / period);
      if ((await timeline.change("forward", { frames, recorded: true }))?.state !== "ready") break;
      due = Math.max(due + frames * period, performance.now() - 500);
      await sleep(due - performance.now());
    }
    if (this.#replay === mine) this.stop();
  }

  /**
   * @param {string} action
   * @param {() => object} [args]
   */
  #step(action, args) {
    this.stop();
    this.#timeline.change(action, args);
  }

  #playOrPause() {
    const { driver, isAgentBusy } = this.#standing;
    if (driver === "you") this.#hands.handBack();
    else if (this.#replay) this.stop();
    else if (isAgentBusy) this.#hands.pauseAgent();
    else if (this.#isInThePast()) this.replay();
    else this.#hands.takeOver();
  }

  #isInThePast() {
    return (this.#timeline.outline?.frame ?? 0) < this.#timeline.end;
  }

  #show() {
    const { obstacle, driver, isAgentBusy, canTakeOver } = this.#standing;
    const { frame = 0, state = "", carries_on: carriesOn = false } = this.#timeline.outline ?? {};
    const isMoving = driver === "you" || isAgentBusy || this.#replay !== null;
    const hasStopped = state === "ended" || (state === "error" && !carriesOn);
    const label = isMoving ? "Pause" : this.#isInThePast() ? "Play what was recorded" : "Play on, with the controls";
    const play = Object.assign(find(this.#root, ".play"), {
      ariaLabel: label,
      title: label,
      disabled: driver !== "you" && (Boolean(obstacle) || (!isMoving && (hasStopped || !(this.#isInThePast() || canTakeOver)))),
    });
    play.classList.toggle("moving", isMoving);
    Object.assign(find(this.#root, ".back"), { disabled: Boolean(obstacle) || frame === 0 });
    Object.assign(find(this.#root, ".forward"), { disabled: Boolean(obstacle) || hasStopped });
  }
}
