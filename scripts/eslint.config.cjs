const { configs } = require("@eslint/js");
const globals = require("globals");

module.exports = [
  configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.audioWorklet, SETTINGS: "readonly" } },
    rules: { "max-len": ["error", 120], "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] },
  },
];
