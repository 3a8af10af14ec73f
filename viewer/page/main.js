/** @import {Frame, Update} from "./protocol.js" */
import { Actions } from "./actions.js";
import { callEntry } from "./calls.js";
import { find } from "./dom.js";
import { Feed } from "./feed.js";
import { gapEntry, logEntry } from "./log.js";
import { offerThemes, readLink, showConnection, showNotice } from "./shell.js";
import { connect } from "./socket.js";
import { Wall } from "./wall.js";

const link = readLink();
const send = connect(link.token, receive, (why) => {
  showConnection(why);
  wall.disconnect();
  actions.disconnect();
});
const actions = new Actions(send);
const wall = new Wall(send, actions);
const calls = new Feed(find(document, "#calls"), 250);
const log = new Feed(find(document, "#log"), 500);
offerThemes();

/** @param {Update | Frame} news */
function receive(news) {
  switch (news.type) {
    case "hello":
      showConnection(news.control ? "control" : link.token ? "expired" : "watching");
      wall.reset(news.control ?? false);
      calls.clear();
      log.clear();
      break;
    case "open":
      wall.open(news.session, news.backend, news.event.open);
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
    case "driver":
      wall.tiles.get(news.session)?.setDriver(news.driver ?? "");
      break;
    case "closed":
      wall.close(news.session);
      break;
    case "calls":
      calls.add(news.calls.map(callEntry));
      for (const call of news.calls) wall.tiles.get(call.session)?.noteCall(call);
      break;
    case "log":
      log.add([...(news.missed ? [gapEntry(news.missed)] : []), ...news.lines.map(logEntry)]);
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
  if (event.defaultPrevented || event.target instanceof HTMLInputElement) return;
  if (event.key === "Escape") wall.enlarge(null);
  if (event.key === "/") {
    event.preventDefault();
    calls.filter.focus();
  }
});
