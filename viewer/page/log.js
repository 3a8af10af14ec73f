/** @import {Entry} from "./feed.js" */
/** @import {LogLine} from "./protocol.js" */
import { make, timeOfDay } from "./dom.js";

/**
 * @param {LogLine} line
 * @returns {Entry}
 */
export function logEntry({ session, time, text }) {
  return { session, text, render: () => make("div", "log-line", timeOfDay(time), make("span", "tag", session), make("span", "text", text)) };
}

/**
 * @param {number} missed lines that the server no longer had
 * @returns {Entry}
 */
export function gapEntry(missed) {
  return { session: "", text: "", render: () => make("div", "log-line gap", `${missed.toLocaleString()} earlier lines were not kept`) };
}
