import { find } from "./dom.js";

/**
 * @typedef {object} Entry
 * @property {number} [key] a later entry with the same key takes this one's place
 * @property {string} session
 * @property {string} text what the filter searches
 * @property {boolean} [failed]
 * @property {() => HTMLElement} render
 */

const sessionID = /^s\d+$/;

/** A list that can be filtered, keeps only its latest entries, and follows its end unless scrolled back. */
export class Feed {
  /** @type {Map<number | symbol, {entry: Entry, row: HTMLElement}>} */
  #items = new Map();
  #root;
  #rows;
  #most;
  #errorsOnly = false;
  #emptyText;

  /**
   * @param {HTMLElement} root
   * @param {number} most
   */
  constructor(root, most) {
    this.#root = root;
    this.#most = most;
    this.#rows = find(root, ".rows");
    this.#emptyText = find(root, ".none").textContent;
    this.filter = /** @type {HTMLInputElement} */ (find(root, "input"));
    this.filter.oninput = () => this.#refresh(true);
    const toggle = root.querySelector(".errors-only");
    toggle?.addEventListener("click", () => {
      this.#errorsOnly = !this.#errorsOnly;
      toggle.ariaPressed = String(this.#errorsOnly);
      this.#refresh(true);
    });
  }

  clear() {
    this.#items.clear();
    this.#rows.replaceChildren();
    this.#refresh(true);
  }

  /** @param {Entry[]} entries */
  add(entries) {
    const rows = this.#rows;
    const wasAtEnd = rows.scrollHeight - rows.scrollTop - rows.clientHeight < 24;
    for (const [key, entry] of new Map(entries.map((entry) => [entry.key ?? Symbol(), entry]))) {
      const old = this.#items.get(key)?.row;
      const row = entry.render();
      this.#items.set(key, { entry, row });
      if (old) replaceRow(old, row);
      else rows.append(row);
    }
    for (const [key, { row }] of this.#items) {
      if (this.#items.size <= this.#most) break;
      this.#items.delete(key);
      row.remove();
    }
    this.#refresh(wasAtEnd);
  }

  /** @param {boolean} toEnd */
  #refresh(toEnd) {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    let shown = 0;
    for (const { entry, row } of this.#items.values()) {
      const passes = (entry.failed || !this.#errorsOnly) &&
        words.every((word) => (sessionID.test(word) ? entry.session === word : entry.text.toLowerCase().includes(word)));
      row.hidden = !passes;
      shown += Number(passes);
    }
    const total = this.#items.size;
    find(this.#root, ".count").textContent = shown < total ? `${shown} of ${total}` : String(total || "");
    Object.assign(find(this.#root, ".none"), { hidden: shown > 0, textContent: total ? "Nothing matches." : this.#emptyText });
    if (toEnd) this.#rows.scrollTop = this.#rows.scrollHeight;
  }
}

/**
 * Keeps a row open and focused, if it was.
 * @param {HTMLElement} old
 * @param {HTMLElement} row
 */
function replaceRow(old, row) {
  const hadFocus = old.contains(document.activeElement);
  row.toggleAttribute("open", old.hasAttribute("open"));
  old.replaceWith(row);
  if (hadFocus) row.querySelector("summary")?.focus();
}
