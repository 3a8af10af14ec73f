// Sessions, and the plugin's end of the Events stream.

import { picture } from "./life.js";

/**
 * @typedef {{ session_id: string, refusal: string }} Grant
 * @typedef {{ session_id: string, watching: boolean }} Watch
 * @typedef {import("@grpc/grpc-js").ServerDuplexStream<{ grant?: Grant, watch?: Watch }, object>} Events
 */

/** @type {Map<string, Session>} */
export const sessions = new Map();

/** How many events have been sent. Each result carries it. */
export let eventsSent = 0;

/** @type {Events} */
let events;

/** @type {((grant: Grant) => void)[]} The host answers each Open, in order. */
const awaitingGrant = [];

/** @param {Events} stream */
export function followHost(stream) {
  events = stream.on("data", ({ grant, watch }) => {
    if (grant) awaitingGrant.shift()?.(grant);
    if (watch) sessions.get(watch.session_id)?.watch(watch);
  });
}

/** @param {object} event */
function send(event) {
  events.write(event);
  eventsSent++;
}

/**
 * @param {string} client
 * @param {string} title
 * @param {import("./life.js").Board} board
 * @returns {Promise<Session>}
 */
export function open(client, title, board) {
  return new Promise((resolve, reject) => {
    // The session is made at once, as a Watch for it may be the very next message.
    awaitingGrant.push(({ session_id, refusal }) => (session_id ? resolve(new Session(session_id, 0, board)) : reject(new Error(refusal))));
    send({ open: { client, title } });
  });
}

/**
 * @param {string} id
 * @param {Buffer[]} entries
 */
export function restore(id, entries) {
  if (entries.length === 0) throw new Error("it had not finished booting");
  const [entry] = entries;
  new Session(id, entry.readDoubleBE(), Uint8Array.from(entry.subarray(8)));
}

export class Session {
  #watched = false;
  /** @type {Promise<unknown>} */
  #latestWork = Promise.resolve();

  /**
   * @param {string} id
   * @param {number} frame
   * @param {import("./life.js").Board} board
   */
  constructor(id, frame, board) {
    this.id = id;
    this.frame = frame;
    this.board = board;
    sessions.set(id, this);
  }

  /**
   * Runs work after the work before it: a cancelled call may still be ending when the next comes.
   * @template T
   * @param {() => T | Promise<T>} work
   */
  inTurn(work) {
    const result = this.#latestWork.then(work);
    this.#latestWork = result.catch(() => {});
    return result;
  }

  /** @param {Watch} watch */
  watch({ watching }) {
    this.#watched = watching;
    this.show();
  }

  show() {
    if (this.#watched) send({ session_id: this.id, frame: { frame: this.frame, png: picture(this.board) } });
  }

  /** Follows every change, before its result. The state is small, so it is the whole timeline. */
  publish() {
    const entry = Buffer.concat([Buffer.alloc(8), this.board]);
    entry.writeDoubleBE(this.frame);
    send({ session_id: this.id, timeline: { entries: [entry], replace: true } });
    send({ session_id: this.id, status: { frame: this.frame, state: "ready" } });
    this.show();
  }

  /** @param {string} reason empty when it was asked for */
  close(reason) {
    sessions.delete(this.id);
    send({ session_id: this.id, closed: { reason } });
  }
}
