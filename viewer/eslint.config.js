import js from "@eslint/js";

const markup = "Games and agents write the page's text, so it must never be parsed as markup.";

export default [
  { ignores: ["page/lib"] },
  js.configs.recommended,
  {
    rules: {
      // tsc knows the browser's globals, and checks these names.
      "no-undef": "off",
      eqeqeq: "error",
      "prefer-const": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML", "setHTMLUnsafe"].map((property) => ({ property, message: markup })),
      ],
    },
  },
];
