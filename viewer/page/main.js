/** @import {Frame, Sound, Update} from "./protocol.js" */
import { Actions } from "./actions.js";
import { callEntry } from "./calls.js";
import { isForTyping } from "./controls.js";
import { find } from "./dom.js";
import { Feed } from "./feed.js";
import { Lobby } from "./lobby.js";
import { logEntry } from "./log.js";
import { offerThemes, readLink, showAccess, showConnection, showNotice } from "./shell.js";
import { connect } from "./socket.js";
import { playSound } from "./speaker.js";
import { Wall } from "./wall.js";

const link = readLink();
const send = connect(link.token, receive, (why) => {
  showConnection(why);
  wall.disconnect();
  actions.disconnect();
});
const actions = new Actions(send);
const wall = new Wall(send, actions);
const calls = new Feed(find(document, "#calls"), 2000, "calls");
const log = new Feed(find(document, "#log"), 5000, "lines");
const lobby = new Lobby(actions);
offerThemes();

/** @param {Update | Frame | Sound} news */
function receive(news) {
  switch (news.type) {
    case "hello":
      showAccess(link.token, news.control ?? false);
      lobby.reset(news.control ?? false, news.backends ?? []);
      wall.reset(news.control ?? false);
      calls.clear();
      log.clear();
      break;
    case "open":
      wall.open(news.session, news.backend, news.event.open);
      lobby.refresh();
      break;
    case "event":
      wall.tiles.get(news.session)?.showEvent(news.event);
      if (news.session === link.play && news.event.status) {
        link.play = null;
        wall.play(news.session);
      }
      break;
    case "frame":
      wall.tiles.get(news.session)?.screen.show(news);
      break;
    case "sound":
      playSound(news);
      break;
    case "driver":
      wall.tiles.get(news.session)?.setDriver(news.driver ?? "");
      break;
    case "closed":
      wall.close(news.session);
      lobby.refresh();
      break;
    case "calls":
      calls.add(news.calls.map(callEntry));
      for (const call of news.calls) wall.tiles.get(call.session)?.noteCall(call);
      break;
    case "log":
      log.add(news.lines.map((line, i) => logEntry(line, log.count + (news.missed ?? 0) + i + 1)));
      break;
    case "notice":
      if (news.id) actions.settle({ type: "answer", id: news.id, text: news.text, failed: true });
      else showNotice(news.text);
      break;
    case "answer":
      actions.settle(news);
      break;
  }
}

// While a person plays, their controls take these keys first.
addEventListener("keydown", (event) => {
  if (event.defaultPrevented || isForTyping(event.target) || event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.key === "Escape") wall.enlarge(null);
  if (event.key === "/") {
    event.preventDefault();
    calls.filter.focus();
  }
  const keys = CSS.escape(`${event.shiftKey ? "Shift+" : ""}${event.key}`);
  const button = document.querySelector(`.debugging [aria-keyshortcuts="${keys}"]`);
  if (button instanceof HTMLElement) {
    event.preventDefault();
    button.click();
  }
});
