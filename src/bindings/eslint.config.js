import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import globals from "globals";
import typescript from "typescript-eslint";

export default defineConfig(
  globalIgnores(["*/dist", "web/wasm", "python"]),
  js.configs.recommended,
  { files: ["**/*.js", "**/*.mjs"], languageOptions: { globals: globals.node } },
  { files: ["*/tests/**/*.ts"], extends: [typescript.configs.recommended] },
  {
    files: ["*/src/**/*.ts", "web/scripts/*.ts", "web/*.config.ts"],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
  },
);
