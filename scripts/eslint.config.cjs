const { configs } = require("@eslint/js");
const globals = require("globals");

const injected = { SETTINGS: "readonly", retakeHasThreads: "readonly" };

module.exports = [
  configs.recommended,
  {
    languageOptions: { globals: { ...globals.browser, ...globals.audioWorklet, ...injected } },
    rules: { "max-len": ["error", 120], "no-unused-vars": ["error", { argsIgnorePattern: "^_" }] },
  },
];
