/** The tools that build the engine. Those that are missing are installed. */

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

export const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: "inherit" });
export const ask = (command: string, ...args: string[]) => execFileSync(command, args, { encoding: "utf8" }).trim();

/** Where cargo puts what it builds. */
export function targetFolder(): string {
  const metadata = JSON.parse(ask("cargo", "metadata", "--format-version=1", "--no-deps")) as { target_directory: string };
  return metadata.target_directory;
}

export function addTarget(target: string): void {
  if (!existsSync(ask("rustc", "--print", "target-libdir", "--target", target))) run("rustup", "target", "add", target);
}

/** The command must have the version of the crate. It takes minutes to build, so it is kept outside the checkout. */
export function wasmBindgen(): string {
  const version = /^wasm-bindgen = "=(.*)"/m.exec(readFileSync("Cargo.toml", "utf8"))?.[1];
  const root = join(homedir(), ".local", "wasm-bindgen");
  const command = join(root, "bin", process.platform === "win32" ? "wasm-bindgen.exe" : "wasm-bindgen");
  if (!existsSync(command) || ask(command, "--version") !== `wasm-bindgen ${version}`) {
    run("cargo", "install", "--locked", "--root", root, "--bin", "wasm-bindgen", `wasm-bindgen-cli@${version}`);
  }
  return command;
}
