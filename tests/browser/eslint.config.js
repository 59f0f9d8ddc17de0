import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  { files: ["**/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["**/*.cjs", "tests/browser/*.js"], languageOptions: { globals: globals.node } },
];
