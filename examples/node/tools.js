// What agents and the host can ask for.

import { setImmediate as letOthersRun } from "node:timers/promises";
import { nextGeneration, picture, population, soup } from "./life.js";
import { open, sessions } from "./sessions.js";

/**
 * @typedef {object} Call
 * @property {string} client
 * @property {string} sessionId
 * @property {AbortSignal} signal aborts when the call is cancelled or its time is up
 * @property {(done: number, total: number) => void} progress
 *
 * @typedef {object} Tool
 * @property {string} description
 * @property {import("./arguments.js").Properties} properties
 * @property {boolean} [destructive]
 * @property {(call: Call, args: Record<string, any>) => Promise<{ value: object, images?: Buffer[] }>} run throws to refuse
 */

/** A long step lets other calls, pings and its own cancellation in after this long. */
const sliceMs = 20;

/** @param {Call} call */
function sessionOf({ sessionId }) {
  const session = sessions.get(sessionId);
  if (session) return session;
  throw new Error(`there is no open session ${JSON.stringify(sessionId)}; give the session_id from life_boot`);
}

/**
 * @param {import("./sessions.js").Session} session
 * @param {object} [extra]
 */
function answer(session, extra) {
  session.publish();
  const value = { session_id: session.id, frame: session.frame, population: population(session.board), ...extra };
  return { value, images: [picture(session.board)] };
}

/**
 * @param {string} reason
 * @returns {Tool["run"]}
 */
const closing = (reason) => (call) =>
  sessionOf(call).inTurn(() => {
    sessionOf(call).close(reason);
    return { value: {} };
  });

/** @type {Record<string, Tool>} */
export const tools = {
  boot: {
    description: "Start a random board in a new session.",
    properties: { seed: { type: "integer", default: 1, minimum: 0, maximum: 2 ** 31 } },
    run: async (call, { seed }) => answer(await open(call.client, `Life ${seed}`, soup(seed))),
  },
  step: {
    description: "Run some generations.",
    properties: { session_id: { type: "string" }, frames: { type: "integer", default: 1, minimum: 1, maximum: 1e9 } },
    run: (call, { frames }) => sessionOf(call).inTurn(() => step(call, frames)),
  },
  shutdown: { description: "Close a session.", properties: { session_id: { type: "string" } }, destructive: true, run: closing("") },
};

/** @type {Record<string, Tool>} */
export const actions = {
  abandon: { description: "Close a session whose client has gone.", properties: {}, run: closing("its client was silent for a day") },
};

/**
 * @param {Call} call
 * @param {number} frames
 */
async function step(call, frames) {
  const session = sessionOf(call);
  let done = 0;
  for (let pause = performance.now() + sliceMs; done < frames && !call.signal.aborted; done++) {
    session.board = nextGeneration(session.board);
    session.frame++;
    if (performance.now() > pause) {
      session.show();
      call.progress(done + 1, frames);
      await letOthersRun();
      pause = performance.now() + sliceMs;
    }
  }
  return answer(session, done < frames ? { incomplete: true } : {});
}
