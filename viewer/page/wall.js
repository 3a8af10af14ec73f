/** @import {Actions} from "./actions.js" */
/** @import {Open, Send} from "./protocol.js" */
import { find } from "./dom.js";
import { Tile } from "./tile.js";

/** The share of a tile that must show. A tile that only touches the edge of the view does not count. */
const leastInView = 0.02;

/** The tiles of all sessions. Only those that can be seen are asked for pictures. */
export class Wall {
  /** @type {Map<string, Tile>} */
  tiles = new Map();
  /** @type {Set<Element>} */
  #inView = new Set();
  #hasControl = false;
  #send;
  #actions;
  #observer = new IntersectionObserver((changes) => {
    for (const { target, intersectionRatio } of changes) {
      if (intersectionRatio >= leastInView) this.#inView.add(target);
      else this.#inView.delete(target);
    }
    this.#watch();
  }, { threshold: leastInView });

  /**
   * @param {Send} send
   * @param {Actions} actions
   */
  constructor(send, actions) {
    this.#actions = actions;
    this.#send = send;
    document.addEventListener("visibilitychange", () => this.#watch());
  }

  /**
   * Starts afresh: the server is about to send every session.
   * @param {boolean} hasControl
   */
  reset(hasControl) {
    this.#hasControl = hasControl;
    for (const id of this.tiles.keys()) this.close(id);
    this.#showEmpty();
  }

  /** Leaves the last pictures up. The server has already ended any take-over. */
  disconnect() {
    for (const tile of this.tiles.values()) tile.disconnect();
  }

  /**
   * @param {string} id
   * @param {string} backend
   * @param {Open} open
   */
  open(id, backend, open) {
    const tile = new Tile({ id, backend, open, hasControl: this.#hasControl, send: this.#send, act: this.#actions.of(id) });
    tile.onEnlarge = (isEnlarged, isDebugging) => this.enlarge(isEnlarged ? tile : null, isDebugging);
    // The newest is the one that the agent is working on, but a game that is being played must stay as it is.
    const played = [...this.tiles.values()].find((other) => other.isPlayedHere);
    if (played && this.tiles.size === 1 && !played.isEnlarged) played.setSize(true, false);
    find(document, "#tiles")[played ? "append" : "prepend"](tile.root);
    this.tiles.set(id, tile);
    this.#observer.observe(tile.root);
    this.#showEmpty();
  }

  /** @param {string} id */
  close(id) {
    const tile = this.tiles.get(id);
    if (!tile) return;
    this.#observer.unobserve(tile.root);
    this.#inView.delete(tile.root);
    this.tiles.delete(id);
    tile.remove();
    this.#showEmpty();
  }

  /**
   * @param {Tile | null} chosen
   * @param {boolean} [isDebugging]
   */
  enlarge(chosen, isDebugging = false) {
    for (const tile of this.tiles.values()) tile.setSize(tile === chosen, tile === chosen && isDebugging);
    chosen?.root.scrollIntoView({ block: "nearest" });
  }

  /** @param {string} id */
  play(id) {
    if (document.hidden) {
      document.addEventListener("visibilitychange", () => this.play(id), { once: true });
      return;
    }
    const tile = this.tiles.get(id);
    this.enlarge(tile ?? null);
    tile?.takeOver();
  }

  #watch() {
    const seen = [...this.tiles].filter(([, tile]) => !document.hidden && this.#inView.has(tile.root));
    this.#send({ type: "watch", sessions: seen.map(([id]) => id) });
  }

  #showEmpty() {
    find(document, "#empty").hidden = this.tiles.size > 0;
  }
}
