/** Builds the engine into `wasm/`. With `--dev` it is built quickly, and runs slowly. */

import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const TARGET = "wasm32-unknown-unknown";
const isDev = process.argv.includes("--dev");
const run = (command: string, ...args: string[]) => execFileSync(command, args, { stdio: "inherit" });

const query = ["metadata", "--format-version=1", "--no-deps"];
const { target_directory: targets } = JSON.parse(execFileSync("cargo", query).toString()) as { target_directory: string };
const tools = join(homedir(), ".local", "wasm-bindgen");
const bindgen = join(tools, "bin", "wasm-bindgen");
if (!existsSync(bindgen)) run("cargo", "install", "--locked", "--root", tools, "wasm-bindgen-cli@0.2.131");

const profile = isDev ? ["--config", "profile.dev.package.kalmar.opt-level=0"] : ["--profile", "web"];
run("cargo", "build", "--package", "kalmar-web", "--target", TARGET, ...profile);
const built = join(targets, TARGET, isDev ? "debug" : "web", "kalmar_web.wasm");
run(bindgen, built, "--target", "bundler", "--no-typescript", "--remove-name-section", "--out-dir", "wasm", "--out-name", "engine");
writeFileSync("wasm/engine.wasm.gzip", gzipSync(readFileSync("wasm/engine_bg.wasm"), { level: isDev ? 1 : 9 }));
