/** @import {Act} from "./actions.js" */
/** @import {Call, Driver, Open, Send, SessionEvent, Status} from "./protocol.js" */
import { describeBindings } from "./bindings.js";
import { Controls } from "./controls.js";
import { find, make } from "./dom.js";
import { offerDownloads } from "./downloads.js";
import { Explainer } from "./explainer.js";
import { GateRow } from "./gate.js";
import { Pad } from "./pad.js";
import { plotFrameTimes } from "./plot.js";
import { Screen } from "./screen.js";
import { Scrubber } from "./scrubber.js";
import { controlNeedsLink, showFailure } from "./shell.js";

const figureFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @typedef {{id: string, backend: string, open: Open, hasControl: boolean, send: Send, act: Act}} Session */

/** One session on the page. */
export class Tile {
  onEnlarge = () => {};
  #session;
  #pad;
  #gate;
  #scrubber;
  #explainer;
  /** @type {Status} */
  #status = { frame: "0", state: "", error: "" };
  /** @type {Driver} */
  #driver = "";
  /** @type {Controls | null} */
  #controls = null;
  /** @type {Set<number>} */
  #runningCalls = new Set();

  /** @param {Session} session */
  constructor(session) {
    const { id, backend, open, hasControl, send, act } = session;
    const template = /** @type {HTMLTemplateElement} */ (find(document, "template#tile"));
    this.root = find(document.importNode(template.content, true), ".tile");
    this.#session = session;
    this.root.dataset.session = id;
    this.root.ariaLabel = `${open.title}, session ${id}`;
    Object.assign(this.#part(".title"), { textContent: open.title || id, title: open.title });
    this.#part(".id").textContent = id;
    this.#part(".backend").textContent = backend;
    this.#part(".hint").append(...describeBindings(open));

    this.screen = new Screen(this.#part(".stage"), (frame) => this.#showFrameNumber(frame));
    this.#pad = new Pad(this.#part(".pad"), open);
    const release = () => act("release_input").catch(showFailure);
    this.#gate = new GateRow(this.#part(".gate"), hasControl && open.actions.includes("release_input") ? release : null);
    this.#scrubber = open.actions.includes("timeline") ? new Scrubber(this.#part(".scrubber"), act) : null;
    this.#explainer = new Explainer(this.#part(".explainer"), this.screen, act);
    this.screen.canvas.onclick = (event) => this.#explains() && this.#explainer.show(this.screen.pixelAt(event));
    this.#part(".explain").onclick = () => this.#explainer.open();
    offerDownloads(this.#part(".downloads"), act);
    this.#part(".enlarge").onclick = () => this.onEnlarge();
    this.#part(".stage").ondblclick = () => this.#driver === "you" || this.onEnlarge();
    this.#part(".take-over").onclick = () => (this.#driver === "you" ? send({ type: "hand_back" }) : this.takeOver());
    this.#showState();
  }

  get isEnlarged() {
    return this.root.classList.contains("enlarged");
  }

  set isEnlarged(enlarged) {
    this.root.classList.toggle("enlarged", enlarged);
    this.#part(".enlarge").ariaPressed = String(enlarged);
  }

  /** @param {SessionEvent} event */
  showEvent({ status, input, figures, frameTimes, gate }) {
    if (status) this.#showStatus(status);
    if (figures) this.#showFigures(figures.values);
    if (frameTimes) plotFrameTimes(this.#part(".plot"), frameTimes.ms.map(Number));
    if (gate) this.#gate.show(gate);
    if (input) {
      this.#pad.show(input.held);
      this.screen.showPointer(this.#driver === "you" ? undefined : input.pointer);
    }
  }

  /** @param {Call} call */
  noteCall({ number, outcome }) {
    if (outcome === "running") this.#runningCalls.add(number);
    else this.#runningCalls.delete(number);
    this.#showState();
  }

  takeOver() {
    if (!this.#obstacle()) this.#session.send({ type: "take_over", session: this.#session.id });
  }

  /** @param {Driver} driver */
  setDriver(driver) {
    const hadFocus = document.activeElement === this.screen.stage;
    this.#driver = driver;
    if (driver) this.#explainer.close();
    this.#controls?.stop();
    this.#controls = driver === "you" ? new Controls(this.#session.open, this.screen, this.#pad, this.#session.send) : null;
    this.#showState();
    if (this.#controls) this.screen.stage.focus();
    else if (hadFocus) this.#part(".take-over").focus();
  }

  disconnect() {
    this.#session.hasControl = false;
    this.#runningCalls.clear();
    this.setDriver("");
  }

  remove() {
    this.#controls?.stop();
    this.#gate.stop();
    this.root.remove();
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.root, selector);
  }

  /** @param {Status} status */
  #showStatus(status) {
    this.#status = status;
    this.#scrubber?.refresh();
    // A film runs behind the game, and the number belongs with the picture.
    if (!this.screen.hasPicture) this.#showFrameNumber(Number(status.frame));
    const [headline, ...details] = status.error.split("\n");
    this.#part(".failure").hidden = !status.error;
    this.#part(".failure strong").textContent = headline;
    this.#part(".failure pre").textContent = details.join("\n");
    this.#showState();
  }

  /** @param {number} frame */
  #showFrameNumber(frame) {
    // A live app that does not count its frames gives 0.
    this.#part(".frame-figure").hidden = this.#session.open.live && frame === 0;
    this.#part(".frame").textContent = String(frame);
  }

  /** @param {Record<string, number | string>} values */
  #showFigures(values) {
    const figures = Object.entries(values).map(([name, value]) =>
      make("span", "figure", `${name.replaceAll("_", " ")} `, make("b", "", figureFormat.format(Number(value)))),
    );
    this.#part(".figures").replaceChildren(...figures);
  }

  #showState() {
    const [look, label] = this.#state();
    const isMine = this.#driver === "you";
    const obstacle = isMine ? "" : this.#obstacle();
    this.root.dataset.driver = this.#driver;
    Object.assign(this.#part(".state"), { textContent: label }).dataset.state = look;
    this.#part(".hint").hidden = !isMine;
    this.#scrubber?.setObstacle(this.#session.hasControl ? this.#driver && "A person is playing." : controlNeedsLink);
    this.root.classList.toggle("explains", this.#explains());
    this.#part(".explain").hidden = !this.#explains();
    this.#part(".downloads").hidden = !this.#session.hasControl || Boolean(this.#driver) || !this.#session.open.actions.includes("export");
    Object.assign(this.#part(".take-over"), {
      hidden: !this.#session.open.actions.includes("take_over"),
      textContent: isMine ? "Hand back" : "Take over",
      disabled: Boolean(obstacle),
      title: obstacle,
    });
  }

  /** @returns {[look: string, label: string]} */
  #state() {
    const { state, error } = this.#status;
    if (this.#driver) return ["person", this.#driver === "you" ? "You are playing" : "A person is playing"];
    const label = state.charAt(0).toUpperCase() + state.slice(1);
    if (error) return ["error", label || "Error"];
    if (this.#session.open.live) return ["live", label || "Live"];
    if (state && state !== "ready") return ["", label];
    return this.#runningCalls.size > 0 ? ["busy", "Running"] : ["", "Paused"];
  }

  #explains() {
    const { hasControl, open } = this.#session;
    return hasControl && !this.#driver && open.actions.includes("explain");
  }

  /** Says why this tab cannot take over, if it cannot. */
  #obstacle() {
    if (!this.#session.hasControl) return controlNeedsLink;
    if (this.#driver) return "Someone in another tab has the controls.";
    return this.#status.error || this.#status.state === "ended" ? "The game has stopped." : "";
  }
}
