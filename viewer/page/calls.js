/** @import {Entry} from "./feed.js" */
/** @import {Call} from "./protocol.js" */
import { make, timeOfDay } from "./dom.js";

/** More than a row has room for. */
const briefLength = 200;

/**
 * @param {Call} call
 * @returns {Entry}
 */
export function callEntry(call) {
  return {
    key: call.number,
    session: call.session,
    text: () => [call.name, outcome(call), timeOfDay(call.time), spread(call.arguments), spread(call.result), call.arguments, call.result].join(" "),
    failed: call.outcome === "error",
    render: () => render(call),
  };
}

/** @param {Call} call */
function render(call) {
  const summary = make("summary", "",
    make("span", "name", call.name), make("span", "tag", call.session), make("span", "took", outcome(call)), make("time", "", timeOfDay(call.time)));
  const brief = briefArguments(call.arguments);
  if (brief) summary.append(make("span", "brief", brief.slice(0, briefLength)));
  if (call.outcome === "error") summary.append(make("span", "brief reason", reason(call.result).slice(0, briefLength)));

  const row = make("details", "call", summary);
  row.dataset.outcome = call.outcome;
  row.addEventListener("toggle", () => row.append(details(call)), { once: true });
  row.addEventListener("toggle", () => row.open && row.scrollIntoView({ block: "nearest" }));
  return row;
}

/** @param {Call} call */
function outcome({ outcome, ms }) {
  if (outcome === "running") return "running…";
  const took = ms < 1000 ? `${ms.toFixed(ms < 10 ? 1 : 0)} ms` : `${(ms / 1000).toFixed(1)} s`;
  return outcome === "error" ? `failed · ${took}` : took;
}

/** @param {Call} call */
function details(call) {
  const list = make("dl", "", make("dt", "", "Arguments"), make("dd", "", make("pre", "", spread(call.arguments || "{}"))));
  if (call.outcome === "running") return list;
  const pictures = call.pictures === 0 ? "" : call.pictures === 1 ? ", with a picture" : `, with ${call.pictures} pictures`;
  list.append(make("dt", "", `Result${pictures}`), make("dd", "", make("pre", "", spread(call.result))));
  return list;
}

/**
 * Returns null for a refusal's line, and for JSON that was cut short.
 * @param {string} text
 * @returns {Record<string, any> | null}
 */
function parseObject(text) {
  try {
    return text.startsWith("{") ? JSON.parse(text) : null;
  } catch {
    return null;
  }
}

/** @param {Record<string, unknown>} object */
function members(object) {
  return Object.entries(object).map(([name, value]) => `${name}: ${JSON.stringify(value)}`);
}

/** @param {string} text */
function briefArguments(text) {
  const given = parseObject(text);
  delete given?.session_id;
  return given ? members(given).join(", ") : text.replace(/^null$/, "");
}

/**
 * Puts each member of a JSON object on a line of its own.
 * @param {string} text
 */
function spread(text) {
  const object = parseObject(text);
  return object ? members(object).join("\n") || "none" : text;
}

/** @param {string} result */
function reason(result) {
  const message = parseObject(result)?.error?.message;
  return typeof message === "string" ? message : result;
}
