import { execFileSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const port = process.env.PORT ?? "4180";
const site = `http://127.0.0.1:${port}/some/folder/`;
const executablePath = execFileSync("which", ["chromium"], { encoding: "utf8" }).trim();

export default defineConfig({
  testDir: "tests",
  outputDir: "node_modules/.results",
  workers: 1,
  timeout: 120_000,
  expect: { timeout: 30_000 },
  reporter: "list",
  use: { baseURL: site, launchOptions: { executablePath } },
  webServer: { command: `vite preview --host 127.0.0.1 --port ${port} --strictPort --base /some/folder/`, url: site },
});
