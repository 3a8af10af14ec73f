/** @import {Actions} from "./actions.js" */
/** @import {Command, Stored} from "./protocol.js" */
import { latestOnly } from "./actions.js";
import { find, make } from "./dom.js";
import { showFailure } from "./shell.js";

const when = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** The ways to start a session from the page: a backend's demo, or one that is stored. */
export class Lobby {
  #actions;
  #hasControl = false;
  #refresh = latestOnly(async () => {
    const { sessions } = await this.#actions.ask({ type: "stored" }).catch(() => ({ sessions: [] })); // the bar says that it is offline
    find(document, "#stored").hidden = sessions.length === 0;
    find(document, "#stored ul").replaceChildren(...sessions.map((/** @type {Stored} */ stored) => this.#row(stored)));
  });

  /** @param {Actions} actions */
  constructor(actions) {
    this.#actions = actions;
    // Another server may have let one go meanwhile.
    addEventListener("focus", () => this.refresh());
  }

  /**
   * @param {boolean} hasControl
   * @param {string[]} backends those that can open a game
   */
  reset(hasControl, backends) {
    this.#hasControl = hasControl;
    find(document, "#demos").hidden = !hasControl || backends.length === 0;
    find(document, "#demos dd").replaceChildren(...backends.map((backend) => this.#button(backend, { type: "demo", backend })));
    this.refresh();
  }

  refresh() {
    this.#refresh(null);
  }

  /** @param {Stored} stored */
  #row({ session_id: session, backend, title, frame, state, last_used: lastUsed }) {
    const about = `${backend} · frame ${frame}${state === "error" ? " · failed" : ""} · ${when.format(new Date(lastUsed))}`;
    return make("li", "", make("span", "tag", session), make("b", "", title), make("span", "about", about), this.#button("Resume", { type: "resume", session }));
  }

  /**
   * @param {string} label
   * @param {Command} command
   */
  #button(label, command) {
    const button = Object.assign(make("button", "", label), { disabled: !this.#hasControl });
    button.onclick = async () => {
      if (button.ariaBusy) return;
      button.ariaBusy = "true";
      await this.#actions.ask(command).catch(showFailure);
      button.ariaBusy = null;
      this.refresh();
    };
    return button;
  }
}
