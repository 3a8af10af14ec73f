/** @import {Branch, Outline} from "./protocol.js" */
/** @import {Timeline} from "./timeline.js" */
import { latestOnly } from "./actions.js";
import { find, make } from "./dom.js";

/** A session's timeline: a lane for each branch, each a slider over the same frames. */
export class Scrubber {
  onSeek = () => {};
  #root;
  #seek;
  /** @type {{row: HTMLElement, slider: HTMLInputElement, track: HTMLElement}[]} */
  #lanes = [];
  #obstacle = "";
  /** The slider that is ahead of the game, and must be left where the person put it. */
  #leading = /** @type {HTMLInputElement | null} */ (null);

  /**
   * @param {HTMLElement} root
   * @param {Timeline} timeline
   */
  constructor(root, timeline) {
    this.#root = root;
    this.#seek = latestOnly(async (/** @type {{branch: number, frame: number}} */ to) => {
      const outline = await timeline.change("seek", to);
      if (!outline || this.#leading?.valueAsNumber === to.frame) this.#leading = null;
      if (outline) this.#show(outline);
    });
    timeline.follow((outline) => this.#show(outline));
  }

  /** @param {string} obstacle why this tab cannot seek, if it cannot */
  setObstacle(obstacle) {
    this.#obstacle = obstacle;
    for (const { slider } of this.#lanes) Object.assign(slider, { disabled: Boolean(obstacle), title: obstacle });
  }

  /** @param {Outline} outline */
  #show({ frame, branch: current, branches, drift }) {
    const longest = Math.max(1, ...branches.map(({ to }) => to));
    /** @type {(look: string, from: number, to: number) => HTMLElement} */
    const stretch = (look, from, to) => {
      const bar = make("span", `stretch ${look}`);
      Object.assign(bar.style, { left: `${(100 * from) / longest}%`, width: `${(100 * (to - from)) / longest}%` });
      return bar;
    };
    for (const { row } of this.#lanes.splice(branches.length)) row.remove();
    for (const [i, branch] of branches.entries()) {
      const { row, slider, track } = (this.#lanes[i] ??= this.#addLane(branch.branch));
      const wasCurrent = row.ariaCurrent === "true";
      track.replaceChildren(
        stretch("shared", 0, branch.from),
        stretch("agent", branch.from, branch.to),
        ...branch.person.map(({ from, to }) => stretch("person", from - 1, to)),
      );
      Object.assign(row, { title: describe(branch), ariaCurrent: String(branch.branch === current) });
      slider.max = String(longest);
      slider.dataset.last = String(branch.to);
      if (slider !== this.#leading) slider.valueAsNumber = Math.min(frame, branch.to);
      const lanes = find(this.#root, ".lanes");
      if (branch.branch === current && !wasCurrent && !this.#leading) lanes.scrollTop = row.offsetTop - lanes.clientHeight / 2;
    }
    this.#root.classList.toggle("branched", branches.length > 1);
    find(this.#root, ".length").textContent = `${frame} of ${branches.find(({ branch }) => branch === current)?.to ?? frame}`;
    Object.assign(find(this.#root, ".drift"), { hidden: typeof drift !== "number", textContent: `From frame ${drift}, the past did not play the same again, so what shows may differ from what happened.` });
    this.setObstacle(this.#obstacle);
  }

  /** @param {number} branch */
  #addLane(branch) {
    const slider = Object.assign(make("input", ""), { type: "range", min: "0", ariaLabel: `Frame on branch ${branch}` });
    const seek = () => {
      slider.valueAsNumber = Math.min(slider.valueAsNumber, Number(slider.dataset.last));
      this.#leading = slider;
      this.onSeek();
      this.#seek({ branch, frame: slider.valueAsNumber });
    };
    // Going to the same frame of another branch moves no slider.
    slider.oninput = slider.onclick = seek;
    slider.onkeydown = ({ key }) => void (key === "Enter" && seek());
    const track = make("span", "track");
    const row = make("div", "lane", make("span", "name", make("span", "long", "branch "), String(branch)), make("span", "rail", track, slider));
    find(this.#root, ".lanes").append(row);
    return { row, slider, track };
  }
}

/** @param {Branch} branch */
function describe({ branch, parent, from, to }) {
  return parent === undefined ? `Branch ${branch}: to frame ${to}` : `Branch ${branch}: leaves branch ${parent} at frame ${from}, to frame ${to}`;
}
