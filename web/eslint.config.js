import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { files: ["page/*.js", "test/*.js"], languageOptions: { globals: globals.browser } },
  { files: ["test/*.js", "bench.js"], languageOptions: { globals: globals.node } },
  { files: ["offline.js"], languageOptions: { globals: globals.serviceworker } },
  {
    files: ["bridge.js"],
    languageOptions: {
      globals: {
        ...globals.browser,
        addToLibrary: false,
        Module: false,
        HEAPU8: false,
        pageReply: true,
        stackSave: false,
        stackRestore: false,
        getWasmTableEntry: false,
      },
    },
  },
];
