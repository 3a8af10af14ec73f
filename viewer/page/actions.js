/** @import {Answer, Command, Send} from "./protocol.js" */

/** @typedef {(action: string, args?: object) => Promise<any>} Act Runs an action of one session, and gives its result, with any `files`. */

/** The actions that have been sent, and not yet answered. */
export class Actions {
  /** @type {Map<number, (answer: Answer) => void>} */
  #waiting = new Map();
  #lastID = 0;
  #send;

  /** @param {Send} send */
  constructor(send) {
    this.#send = send;
  }

  /**
   * @param {string} session
   * @returns {Act}
   */
  of(session) {
    return (action, args) => this.ask({ type: "act", session, action, arguments: args });
  }

  /**
   * Sends a command that has an answer.
   * @param {Command} command
   * @returns {Promise<any>}
   */
  async ask(command) {
    const id = ++this.#lastID;
    const { text, failed, files } = await new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      if (!this.#send({ ...command, id })) this.disconnect();
    });
    if (failed) throw new Error(text);
    return text ? { ...JSON.parse(text), files } : null;
  }

  /** @param {Answer} answer */
  settle(answer) {
    this.#waiting.get(answer.id)?.(answer);
    this.#waiting.delete(answer.id);
  }

  disconnect() {
    for (const id of this.#waiting.keys()) this.settle({ type: "answer", id, text: "Playhead is not answering.", failed: true });
  }
}

/**
 * Returns a function that does work for the latest value that it was given, one at a time.
 * @template T
 * @param {(value: T) => Promise<void>} work must not throw
 * @returns {(value: T) => void}
 */
export function latestOnly(work) {
  /** @type {{value: T} | null} */
  let next = null;
  let isWorking = false;
  return async (value) => {
    next = { value };
    if (isWorking) return;
    for (isWorking = true; next; ) {
      const taken = next.value;
      next = null;
      await work(taken);
    }
    isWorking = false;
  };
}

/** @param {string} file of an answer */
export function bytesOf(file) {
  return Uint8Array.from(atob(file), (character) => character.charCodeAt(0));
}

/** @param {number} millis */
export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}
