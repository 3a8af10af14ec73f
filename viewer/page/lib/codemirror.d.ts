export { StreamLanguage, syntaxHighlighting } from "@codemirror/language";
export { javascript, json, typescript } from "@codemirror/legacy-modes/mode/javascript";
export { lua } from "@codemirror/legacy-modes/mode/lua";
// @ts-expect-error: the package has it, and its types leave it out
export { mkPython, python } from "@codemirror/legacy-modes/mode/python";
export { html } from "@codemirror/legacy-modes/mode/xml";
export { highlightSelectionMatches, search, searchKeymap } from "@codemirror/search";
export { Compartment, EditorState, RangeSet } from "@codemirror/state";
export { Decoration, EditorView, GutterMarker, gutterLineClass, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
