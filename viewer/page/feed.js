import { find } from "./dom.js";

/**
 * @typedef {object} Entry
 * @property {number} key its place in the whole series, from 1. A later entry with the same key takes this one's place.
 * @property {string} session
 * @property {() => string} text what the filter searches, which has all that the row shows
 * @property {boolean} [failed]
 * @property {() => HTMLElement} render
 */

/** @typedef {{entry: Entry, row?: HTMLElement, text?: string}} Item */

const sessionID = /^s\d+$/;
/** How many rows are on the page at first, and how many more each request adds. */
const pageRows = 300;
/** How many failures outlast the other entries. */
const mostFailures = 250;

/** A list that can be filtered, keeps only its latest entries and says so, and follows its end unless scrolled back. */
export class Feed {
  /** @type {Item[]} in the order of their keys */
  #items = [];
  #root;
  #rows;
  #most;
  #noun;
  #mostShown = pageRows;
  #errorsOnly = false;
  #emptyText;

  /**
   * @param {HTMLElement} root
   * @param {number} most
   * @param {string} noun what the entries are
   */
  constructor(root, most, noun) {
    this.#root = root;
    this.#most = most;
    this.#noun = noun;
    this.#rows = find(root, ".rows");
    this.#emptyText = find(root, ".none").textContent;
    this.filter = /** @type {HTMLInputElement} */ (find(root, "input"));
    this.filter.oninput = () => this.#refresh(true);
    find(root, ".earlier").onclick = () => {
      const fromEnd = this.#rows.scrollHeight - this.#rows.scrollTop;
      this.#mostShown += pageRows;
      this.#refresh(false);
      this.#rows.scrollTop = this.#rows.scrollHeight - fromEnd;
    };
    const toggle = root.querySelector(".errors-only");
    toggle?.addEventListener("click", () => {
      this.#errorsOnly = !this.#errorsOnly;
      toggle.ariaPressed = String(this.#errorsOnly);
      this.#refresh(true);
    });
  }

  /** How many entries there have been. */
  get count() {
    return this.#items.at(-1)?.entry.key ?? 0;
  }

  clear() {
    this.#items = [];
    this.#refresh(true);
  }

  /** @param {Entry[]} entries */
  add(entries) {
    const rows = this.#rows;
    const wasAtEnd = rows.scrollHeight - rows.scrollTop - rows.clientHeight < 24;
    for (const entry of entries) {
      const before = this.#items.findLastIndex((item) => item.entry.key <= entry.key);
      const old = this.#items[before];
      if (old?.entry.key !== entry.key) this.#items.splice(before + 1, 0, { entry });
      else this.#items[before] = { entry, row: old.row && replaceRow(old.row, entry.render()) };
    }
    const oldest = this.#items.splice(0, this.#items.length - this.#most);
    this.#items.unshift(...oldest.filter(({ entry }) => entry.failed).slice(-mostFailures));
    this.#refresh(wasAtEnd);
  }

  /** @param {boolean} toEnd */
  #refresh(toEnd) {
    const words = this.filter.value.toLowerCase().split(/\s+/).filter(Boolean);
    const matches = this.#items.filter((item) => (item.entry.failed || !this.#errorsOnly) &&
      words.every((word) => (sessionID.test(word) ? item.entry.session === word : (item.text ??= item.entry.text().toLowerCase()).includes(word))));
    const list = find(this.#root, ".entries");
    // What someone has scrolled back to stays.
    const firstShown = toEnd ? -1 : matches.findIndex(({ row }) => row?.parentNode === list);
    const shown = new Set(matches.slice(Math.min(Math.max(0, matches.length - this.#mostShown), firstShown < 0 ? Infinity : firstShown))
      .map((item) => (item.row ??= item.entry.render())));
    for (const row of [...list.children]) if (!shown.has(/** @type {HTMLElement} */ (row))) row.remove();
    let next = list.firstElementChild;
    for (const row of shown) {
      if (row === next) next = row.nextElementSibling;
      else list.insertBefore(row, next);
    }

    const kept = this.#items.length;
    const lost = this.count - kept;
    const earlier = matches.length - shown.size;
    const lostText = `${lost.toLocaleString("en")} earlier ${this.#noun} were not kept`;
    Object.assign(find(this.#root, ".gap"), { hidden: lost === 0, textContent: lostText });
    Object.assign(find(this.#root, ".earlier"), { hidden: earlier === 0, textContent: `Show more of ${earlier.toLocaleString("en")} earlier ${this.#noun}` });
    find(this.#root, ".count").textContent = matches.length < this.count ? `${matches.length} of ${this.count}` : String(kept || "");
    Object.assign(find(this.#root, ".none"), { hidden: matches.length > 0, textContent: kept ? "Nothing matches." : this.#emptyText });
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
  return row;
}
