// ESLint's rules for the viewer's page. CommonJS, so that NODE_PATH can point at .tools/javascript.
const { configs } = require("@eslint/js");

const TEXT_STAYS_TEXT = "File names, symbols and source must stay text: use textContent.";

module.exports = [
  configs.recommended,
  {
    rules: {
      // tsc knows the browser's names, and checks this better.
      "no-undef": "off",
      eqeqeq: ["error", "smart"],
      "no-var": "error",
      "prefer-const": "error",
      "no-eval": "error",
      "no-new-func": "error",
      "no-console": "error",
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property, message: TEXT_STAYS_TEXT })),
        { object: "document", property: "write", message: TEXT_STAYS_TEXT },
      ],
    },
  },
];
