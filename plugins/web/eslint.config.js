import js from "@eslint/js";

export default [
  js.configs.recommended,
  // tsc knows the browser's globals, and checks these names.
  { rules: { "no-undef": "off", eqeqeq: "error", "prefer-const": "error" } },
  // The parts of the injected script are joined, and use each other's top-level names.
  {
    files: ["page/*.js"],
    languageOptions: { sourceType: "script" },
    rules: { "no-unused-vars": ["error", { vars: "local" }], "prefer-const": "off", "no-useless-assignment": "off" },
  },
  { files: ["testdata/**"], rules: { "no-unused-vars": "off" } },
  { ignores: ["**/dist"] },
];
