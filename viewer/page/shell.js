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
  watching: ["", "Watching only", ""],
  expired: ["", "Watching only", `Playhead has restarted. You can watch, but control needs its new link. ${whereTheLinkIs}`],
  offline: ["offline", "Reconnecting", "Playhead is not answering. This page comes back by itself when it does."],
  refused: ["offline", "Link needed", `For another user or another machine, the viewer opens only by its current link. ${whereTheLinkIs}`],
};

export const controlNeedsLink = `Control needs the viewer's link. ${whereTheLinkIs}`;

/** @param {keyof typeof connections} state */
export function showConnection(state) {
  const [look, label, text] = connections[state];
  const pill = find(document, "#connection");
  if (pill.dataset.connection === state) return;
  Object.assign(pill.dataset, { state: look, connection: state });
  Object.assign(pill, { textContent: label, title: state === "watching" ? controlNeedsLink : "" });
  Object.assign(find(document, "#banner"), { textContent: text, hidden: !text });
  document.body.classList.toggle("offline", look === "offline");
}

/** @param {string} text */
export function showNotice(text) {
  const notices = find(document, "#notices");
  if (notices.lastChild?.textContent === text) return;
  const notice = notices.appendChild(make("p", "", text));
  setTimeout(() => notice.remove(), noticeMillis);
}

/** The theme is the system's, until the person picks the other. */
export function offerThemes() {
  const root = document.documentElement.dataset;
  root.theme = localStorage.getItem("theme") ?? "";
  find(document, "#theme").onclick = () => {
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.theme = root.theme && root.theme !== system ? "" : system === "dark" ? "light" : "dark";
    localStorage.setItem("theme", root.theme);
  };
}

/** @param {Error} error of an action */
export function showFailure(error) {
  showNotice(error.message);
}
