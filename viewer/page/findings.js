/** @import {Act} from "./actions.js" */
/** @import {Search, Survey} from "./protocol.js" */
import { bytesOf, latestOnly } from "./actions.js";
import { find, make } from "./dom.js";
import { keyLabel } from "./pad.js";

const mostStepsShown = 120;

/** The tabs beside the source, which have the last search's way and the last survey's answer. */
export class Findings {
  #root;
  #version = "";
  #load;

  /**
   * @param {HTMLElement} root
   * @param {Act} act
   * @param {() => void} playWay
   */
  constructor(root, act, playWay) {
    this.#root = root;
    for (const tab of this.#tabs()) tab.onclick = () => this.showTab(tab.value);
    this.#load = latestOnly(async () => {
      const { search, survey, files = [] } = await act("findings").catch(() => ({})); // the tile says what became of the session
      const pictures = await Promise.all(files.map(drawn));
      this.#fill("search", search && describeSearch(search, pictures.splice(0, search.pictures), playWay));
      this.#fill("survey", survey && describeSurvey(survey, pictures));
    });
  }

  /** @param {string} version changes when the findings do */
  follow(version) {
    if (version !== this.#version) this.#load(null);
    this.#version = version;
  }

  /** @param {string} name */
  showTab(name) {
    this.#root.dataset.tab = name;
    for (const tab of this.#tabs()) tab.ariaPressed = String(tab.value === name);
  }

  #tabs() {
    return find(this.#root, ".tabs").querySelectorAll("button");
  }

  /**
   * @param {string} name
   * @param {HTMLElement[]} [content]
   */
  #fill(name, content) {
    find(this.#root, `.tabs [value=${name}]`).hidden = !content;
    find(this.#root, `.finding.${name}`).replaceChildren(...(content ?? []));
    if (!content && this.#root.dataset.tab === name) this.showTab("code");
  }
}

/** @param {string} file a PNG, in base64 */
async function drawn(file) {
  const bitmap = await createImageBitmap(new Blob([bytesOf(file)]));
  const canvas = Object.assign(make("canvas", ""), { width: bitmap.width, height: bitmap.height, role: "img" });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0);
  return canvas;
}

/**
 * @param {Search} search
 * @param {HTMLElement[]} pictures
 * @param {() => void} playWay
 */
function describeSearch({ goal, found, frame, frames, way }, pictures, playWay) {
  const aim = goal ? make("code", "", goal) : "a crash";
  const words = found ? ["A way to ", aim] : ["No way to ", aim, " was found", frames > 0 ? ". The best try" : ""];
  const steps = way.slice(0, mostStepsShown).map(({ from, to, names }) =>
    Object.assign(make("li", "", names.map(keyLabel).join(" ") || "wait", make("small", "", String(to - from + 1))), { title: `Frames ${from} to ${to}` }));
  if (way.length > mostStepsShown) steps.push(make("li", "", `${way.length - mostStepsShown} more`));
  const play = Object.assign(make("button", "follow", "Play this way"), { onclick: playWay, hidden: frames === 0 });
  for (const picture of pictures) picture.ariaLabel = "Where the way ends";
  return [make("header", "", make("p", "", ...words, `: ${frames} frames from frame ${frame}.`), play), make("ol", "way", ...steps), ...pictures];
}

/**
 * @param {Survey} survey
 * @param {HTMLElement[]} pictures
 */
function describeSurvey({ frame, answer }, pictures) {
  const { question, cells_found: cells = 0, stuck = [], presses = [] } = answer;
  const headline = {
    reach: `${cells} cells can be reached from frame ${frame}, coloured by how soon.`,
    stuck: `Places to get stuck in, from frame ${frame}: ${stuck.length || "none found"}.`,
    slack: `How many frames each press before frame ${frame} can move.`,
  }[question];
  const doubt = answer.incomplete || answer.still_growing ? " The survey ended before it had seen everything." : "";
  const rows = [...stuck.map(({ values, proven }) => ({ ...values, proven })), ...presses];
  const lines = rows.map((row) => Object.entries(row).map(([name, value]) => `${name}: ${JSON.stringify(value)}`).join(", "));
  for (const picture of pictures) picture.ariaLabel = question === "reach" ? "The map of the cells" : "A place to get stuck in";
  return [make("p", "", `${headline}${doubt}`), make("pre", "", lines.join("\n")), ...pictures];
}
