/** @import {Entry} from "./feed.js" */
/** @import {LogLine} from "./protocol.js" */
import { make, timeOfDay } from "./dom.js";

/**
 * @param {LogLine} line
 * @param {number} key
 * @returns {Entry}
 */
export function logEntry({ session, time, text }, key) {
  return {
    key,
    session,
    text: () => `${timeOfDay(time)} ${text}`,
    render: () => make("div", "log-line", make("time", "", timeOfDay(time)), make("span", "tag", session), make("span", "text", text)),
  };
}
