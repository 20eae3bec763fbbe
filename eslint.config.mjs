import js from "@eslint/js";
import globals from "globals";

const WORKER = "publish/site/assets/worker.js";

export default [
  { ignores: ["**/*.bundle.js"] },
  js.configs.recommended,
  { ignores: [WORKER], languageOptions: { globals: globals.browser } },
  { files: [WORKER], languageOptions: { globals: globals.worker } },
  {
    rules: {
      curly: ["error", "multi-line"],
      eqeqeq: "error",
      "no-multi-assign": "error",
      "no-return-assign": "error",
      "no-sequences": "error",
      "no-shadow": "error",
      "no-var": "error",
      "one-var": ["error", "never"],
      "prefer-const": "error",
    },
  },
];
