import { find } from "./dom.js";
import * as cm from "./lib/codemirror.js";

const gdscript = cm.mkPython({
  extra_keywords: "func var const enum signal extends class_name static match when await self super true false null void".split(" "),
});

/** @type {[RegExp, any][]} */
const languages = [
  [/\.(lua|p8|p8\.png|p8\.rom)$/i, cm.lua], [/\.[cm]?jsx?$/i, cm.javascript], [/\.[cm]?tsx?$/i, cm.typescript], [/\.json$/i, cm.json],
  [/\.gd$/i, gdscript], [/\.py$/i, cm.python], [/\.html?$/i, cm.html],
];

const breakpointMarker = new (class extends cm.GutterMarker {
  elementClass = "breakpoint";
})();

/** A file that can be read and searched, but not changed. */
export class CodeView {
  #view;
  #marks = new cm.Compartment();
  #common;
  #name = "";
  #marked = "";

  /**
   * @param {HTMLElement} parent
   * @param {(line: number) => void} toggle a breakpoint
   */
  constructor(parent, toggle) {
    /** @param {number} offset */
    const toggleAt = (offset) => {
      toggle(this.#view.state.doc.lineAt(offset).number);
      return true;
    };
    this.#common = [
      cm.EditorView.cspNonce.of(find(document, "meta[name=style-nonce]").getAttribute("content") ?? ""),
      cm.EditorState.readOnly.of(true),
      cm.EditorState.tabSize.of(2),
      // It has a cursor, for the keyboard's sake, but must not bring up a phone's.
      cm.EditorView.contentAttributes.of({ "aria-label": "Source", inputmode: "none" }),
      cm.lineNumbers({ domEventHandlers: { click: (_, line) => toggleAt(line.from) } }),
      cm.keymap.of([...cm.searchKeymap, { key: "F9", run: ({ state }) => toggleAt(state.selection.main.head) }]),
      cm.search({ top: true }),
      cm.highlightSelectionMatches(),
      cm.highlightSpecialChars(),
      cm.syntaxHighlighting(cm.classHighlighter),
      this.#marks.of([]),
    ];
    this.#view = new cm.EditorView({ parent, extensions: this.#common });
  }

  /**
   * @param {string} name
   * @param {string} text
   */
  open(name, text) {
    const view = this.#view;
    const mode = languages.find(([pattern]) => pattern.test(name))?.[1];
    const top = name === this.#name ? view.scrollDOM.scrollTop : 0;
    // Only a line feed ends a line, as the engines count them.
    const extensions = [this.#common, cm.EditorState.lineSeparator.of("\n"), mode ? cm.StreamLanguage.define(mode) : []];
    view.setState(cm.EditorState.create({ doc: text, extensions }));
    view.scrollDOM.scrollTop = top;
    this.#name = name;
    this.#marked = "";
  }

  /**
   * @param {Record<string, number>} lines by their class, or 0 for none
   * @param {number[]} breakpoints
   */
  mark(lines, breakpoints) {
    const marked = JSON.stringify([lines, breakpoints]);
    if (marked === this.#marked) return;
    this.#marked = marked;
    const { doc } = this.#view.state;
    /** @param {number} line */
    const exists = (line) => line >= 1 && line <= doc.lines;
    const looks = Object.entries(lines).filter(([, line]) => exists(line)).map(([look, line]) => cm.Decoration.line({ class: look }).range(doc.line(line).from));
    const points = breakpoints.filter(exists).map((line) => breakpointMarker.range(doc.line(line).from));
    this.#view.dispatch({
      effects: this.#marks.reconfigure([cm.EditorView.decorations.of(cm.Decoration.set(looks, true)), cm.gutterLineClass.of(cm.RangeSet.of(points, true))]),
    });
  }

  /**
   * Scrolls only the code, and only if the line is out of view or at its edge.
   * @param {number} line
   */
  reveal(line) {
    const view = this.#view;
    const { from } = view.state.doc.line(Math.min(line, view.state.doc.lines));
    view.dispatch({ selection: { anchor: from } });
    view.requestMeasure({
      read: () => view.lineBlockAt(from),
      write: ({ top, height }) => {
        const { scrollTop, clientHeight } = view.scrollDOM;
        if (top < scrollTop + height || top + 3 * height > scrollTop + clientHeight) view.scrollDOM.scrollTo(0, top - clientHeight / 3);
      },
    });
  }
}
