// The parts of the page that belong to no session: the link, the top bar and notices.
import { find, make } from "./dom.js";

const noticeMillis = 6000;

/** Takes what the link says out of the address bar, where a screenshot would show it. The token lasts as long as the tab. */
export function readLink() {
  const given = new URLSearchParams(location.search);
  history.replaceState(null, "", location.pathname);
  const token = given.get("token") ?? sessionStorage.getItem("token") ?? "";
  sessionStorage.setItem("token", token);
  return { token, play: given.get("play") };
}

const whereTheLinkIs = "Ask your agent for it, or look where Playhead was started.";

/** Each has the look of the pill, its words, and those of the banner. */
const connections = {
  control: ["live", "Connected", ""],
  watching: ["", "Watching only", `To take over, go back or debug, open the viewer by its link. ${whereTheLinkIs}`],
  wrong: ["", "Watching only", `The token in this link is not Playhead's: it was cut off, or is from an earlier run. You can watch, but control needs the whole link. ${whereTheLinkIs}`],
  expired: ["", "Watching only", `Playhead has restarted. You can watch, but control needs its new link. ${whereTheLinkIs}`],
  offline: ["offline", "Reconnecting", "Playhead is not answering. This page comes back by itself when it does."],
  refused: ["offline", "Link needed", `For another user or another machine, the viewer opens only by its current link. ${whereTheLinkIs}`],
};

export const controlNeedsLink = `Control needs the viewer's link. ${whereTheLinkIs}`;

/**
 * Shows what a token turned out to allow. Only one that worked before can tell of a restart.
 * @param {string} token
 * @param {boolean} hasControl
 */
export function showAccess(token, hasControl) {
  if (hasControl) sessionStorage.setItem("token that worked", token);
  showConnection(hasControl ? "control" : !token ? "watching" : token === sessionStorage.getItem("token that worked") ? "expired" : "wrong");
}

/** @param {keyof typeof connections} state */
export function showConnection(state) {
  const [look, label, text] = connections[state];
  const pill = find(document, "#connection");
  if (pill.dataset.connection === state) return;
  Object.assign(pill.dataset, { state: look, connection: state });
  pill.textContent = label;
  Object.assign(find(document, "#banner"), { textContent: text, hidden: !text });
  document.body.classList.toggle("offline", look === "offline");
}

/**
 * A notice takes the place of the one before, in the top bar, where it covers no button.
 * @param {string} text
 */
export function showNotice(text) {
  const notice = Object.assign(make("p", "", text), { title: text, onclick: () => notice.remove() });
  find(document, "#notices").replaceChildren(notice);
  setTimeout(() => notice.remove(), noticeMillis);
}

/** The theme is the system's, until the person picks the other. */
export function offerThemes() {
  const root = document.documentElement.dataset;
  const announce = () => dispatchEvent(new Event("themechange")); // for what is drawn on a canvas
  root.theme = localStorage.getItem("theme") ?? "";
  find(document, "#theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.theme = root.theme && root.theme !== system ? "" : system === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.theme);
    announce();
  };
  matchMedia("(prefers-color-scheme: dark)").onchange = announce;
}

/** @param {Error} error of an action */
export function showFailure(error) {
  showNotice(error.message);
}
