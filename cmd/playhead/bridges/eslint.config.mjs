import js from "@eslint/js";

// tsc knows Node's globals, and checks these names.
export default [
  js.configs.recommended,
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  { files: ["js/demo/*.js"], languageOptions: { sourceType: "script" } },
];
