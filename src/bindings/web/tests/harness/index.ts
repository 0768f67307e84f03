import { execFileSync, spawnSync } from "node:child_process";
import { join, resolve } from "node:path";
import { build, preview } from "vite";
import { targetFolder } from "../../scripts/tools";
import type { Harness } from "./page";

declare global {
  const harness: Harness;
}

export const REPOSITORY = resolve("../../..");

/** Builds the page that has the global `harness`, and serves it. */
export async function serveHarness(): Promise<{ url: string; close: () => Promise<void> }> {
  const config = {
    configFile: "vite.config.ts",
    root: "tests/harness",
    logLevel: "error",
    build: { outDir: resolve("node_modules/.harness"), emptyOutDir: true },
    preview: { host: "127.0.0.1", port: 0 },
  } as const;
  await build(config);
  const server = await preview(config);
  return { url: server.resolvedUrls!.local[0], close: () => server.close() };
}

/** The command on one thread. It is `$KALMAR`, or else is built in this profile. */
export function native(profile: "dev" | "release") {
  const { KALMAR } = process.env;
  if (!KALMAR) execFileSync("cargo", ["build", "--profile", profile], { cwd: REPOSITORY, stdio: "inherit" });
  const command = KALMAR ?? join(targetFolder(), profile === "dev" ? "debug" : profile, "kalmar");
  return (cwd: string, ...args: string[]) => spawnSync(command, ["--threads=1", ...args], { cwd, encoding: "utf8" });
}
