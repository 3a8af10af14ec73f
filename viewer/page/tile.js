/** @import {Act} from "./actions.js" */
/** @import {Debugger} from "./debugger.js" */
/** @import {Call, Driver, Open, Place, Send, SessionEvent, Status} from "./protocol.js" */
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
import { isSoundOn, setSound } from "./speaker.js";
import { Timeline } from "./timeline.js";
import { Transport } from "./transport.js";

const figureFormat = new Intl.NumberFormat("en", { maximumFractionDigits: 1 });

/** @typedef {{id: string, backend: string, open: Open, hasControl: boolean, send: Send, act: Act}} Session */

/** One session on the page. */
export class Tile {
  /** @type {(isEnlarged: boolean, isDebugging: boolean) => void} */
  onEnlarge = () => {};
  #session;
  #pad;
  #gate;
  #timeline;
  #scrubber;
  #transport;
  #explainer;
  /** @type {Promise<Debugger> | null} its libraries are loaded when it is first wanted */
  #debugger = null;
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

    this.screen = new Screen(this.#part(".stage"), (frame) => {
      this.#showFrameNumber(frame);
      this.#explainer.outdate();
    });
    this.#pad = new Pad(this.#part(".pad"), open);
    const release = () => act("release_input").catch(showFailure);
    this.#gate = new GateRow(this.#part(".gate"), hasControl && this.#offers("release_input") ? release : null);
    const handBack = () => send({ type: "hand_back" });
    this.#timeline = new Timeline(act);
    this.#scrubber = new Scrubber(this.#part(".scrubber"), this.#timeline);
    this.#transport = new Transport(this.#part(".transport"), this.#timeline, {
      takeOver: () => this.takeOver(), handBack, pauseAgent: () => act("pause").catch(showFailure),
    });
    this.#part(".scrubber").hidden = !this.#offers("timeline");
    this.#scrubber.onSeek = () => this.#transport.stop();
    this.#explainer = new Explainer(this.#part(".explainer"), this.screen, act, this.#timeline);
    this.#explainer.onPlace = (place, isChosen) => (isChosen || this.#isDebugging) && this.#visit(place);
    this.#timeline.follow(() => this.#showState());

    this.screen.canvas.onclick = (event) => this.#explains() && this.#explainer.show(this.screen.pixelAt(event));
    this.#part(".explain").onclick = () => this.#explainer.open();
    offerDownloads(this.#part(".downloads"), act);
    const toggleSize = () => this.onEnlarge(!this.isEnlarged, !this.isEnlarged);
    this.#part(".enlarge").onclick = toggleSize;
    this.#part(".stage").ondblclick = () => this.isPlayedHere || toggleSize();
    this.#part(".debug").onclick = () => this.onEnlarge(true, !this.#isDebugging);
    this.#part(".show-line").onclick = () => this.#visit(this.#placeOfError());
    // The second click of a double click would undo the first.
    this.#part(".take-over").onclick = ({ detail }) => detail > 1 || (this.isPlayedHere ? handBack() : this.takeOver());
    this.#part(".sound").onclick = () => {
      setSound(!isSoundOn());
      this.#showState();
    };
    this.#showState();
  }

  get isEnlarged() {
    return this.root.classList.contains("enlarged");
  }

  get isPlayedHere() {
    return this.#driver === "you";
  }

  get #isDebugging() {
    return this.root.classList.contains("debugging");
  }

  /**
   * @param {boolean} isEnlarged
   * @param {boolean} isDebugging whether it is to have the debugger, if it can
   */
  setSize(isEnlarged, isDebugging) {
    const { open, act } = this.#session;
    this.root.classList.toggle("enlarged", isEnlarged);
    if (this.root.classList.toggle("debugging", isDebugging && this.#debugs())) {
      this.#debugger ??= import("./debugger.js").then(({ Debugger }) => new Debugger(this.root, {
        open, act, timeline: this.#timeline, replay: () => this.#transport.replay(), why: (path) => this.#explains() && this.#explainer.why(path),
      }));
    }
    this.#part(".enlarge").ariaPressed = String(isEnlarged);
    this.#part(".debug").ariaPressed = String(this.#isDebugging);
    this.#showState();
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
    const { open, send } = this.#session;
    const parts = { screen: this.screen, pad: this.#pad, field: /** @type {HTMLInputElement} */ (this.#part(".typed")) };
    // A plugin that has neither may refuse even the words.
    const wishes = () => ({ listens: (open.sound && isSoundOn()) || undefined, breaks: this.#isDebugging || undefined });
    this.#controls = this.isPlayedHere ? new Controls(open, parts, send, wishes) : null;
    this.#showState();
    if (this.#controls) this.screen.stage.focus();
    // Space is a game's key too, and must not take over again as a breakpoint stops the game.
    else if (hadFocus && !this.#isDebugging) this.#part(".take-over").focus();
  }

  disconnect() {
    this.#session.hasControl = false;
    this.#runningCalls.clear();
    this.setDriver("");
  }

  remove() {
    this.#controls?.stop();
    this.#gate.stop();
    this.#transport.stop();
    this.setSize(false, false);
    this.root.remove();
  }

  /** @param {string} selector */
  #part(selector) {
    return find(this.root, selector);
  }

  /** @param {string} action */
  #offers(action) {
    return this.#session.open.actions.includes(action);
  }

  /** @param {Place} place */
  #visit(place) {
    if (!place.file) return;
    if (!this.#isDebugging) this.onEnlarge(true, true);
    this.#debugger?.then((panels) => panels.visit(place));
  }

  /** @returns {Place} */
  #placeOfError() {
    const [, file, line] = this.#status.error.match(/^(.+?):(\d+): /) ?? [];
    return { file, line: Number(line) };
  }

  /** @param {Status} status */
  #showStatus(status) {
    this.#status = status;
    if (this.#offers("timeline")) this.#timeline.refresh();
    this.#explainer.outdate(Number(status.frame));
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
    this.#part(".measures").replaceChildren(...figures);
  }

  #showState() {
    const [look, label] = this.#state();
    const isMine = this.#driver === "you";
    const obstacle = isMine ? "" : this.#obstacle();
    this.root.dataset.driver = this.#driver;
    Object.assign(this.#part(".state"), { textContent: label }).dataset.state = look;
    this.#part(".hint").hidden = !isMine;
    this.#part(".typed").hidden = !isMine || !this.#session.open.keyboard;
    Object.assign(this.#part(".sound"), { hidden: !isMine || !this.#session.open.sound, ariaPressed: String(isSoundOn()) });
    const seekObstacle = this.#session.hasControl ? this.#driver && "A person is playing." : controlNeedsLink;
    this.#scrubber.setObstacle(seekObstacle);
    this.#part(".transport").hidden = !this.#offers("forward");
    this.#transport.setStanding({ obstacle: seekObstacle, driver: this.#driver, isAgentBusy: this.#runningCalls.size > 0, canTakeOver: !obstacle });
    this.#part(".debug").hidden = !this.#debugs();
    this.#part(".show-line").hidden = !this.#debugs() || !this.#placeOfError().file;
    this.#debugger?.then((panels) => panels.setStanding(this.#isDebugging && this.#debugs(), Boolean(this.#driver)));
    this.root.classList.toggle("explains", this.#explains());
    this.#part(".explain").hidden = !this.#explains();
    this.#part(".downloads").hidden = !this.#session.hasControl || Boolean(this.#driver) || !this.#offers("export");
    Object.assign(this.#part(".take-over"), {
      hidden: !this.#offers("take_over"),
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
    if (state === "break") return ["person", "Paused in the frame"];
    if (state && state !== "ready") return ["", label];
    return this.#runningCalls.size > 0 ? ["busy", "Running"] : ["", "Paused"];
  }

  #explains() {
    return this.#session.hasControl && !this.#driver && this.#offers("explain");
  }

  #debugs() {
    return this.#session.hasControl && this.#offers("source");
  }

  /** Says why this tab cannot take over, if it cannot. */
  #obstacle() {
    if (!this.#session.hasControl) return controlNeedsLink;
    if (this.#driver) return "Someone in another tab has the controls.";
    return (this.#status.error && !this.#timeline.outline?.carries_on) || this.#status.state === "ended" ? "The game has stopped." : "";
  }
}
