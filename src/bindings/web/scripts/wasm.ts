/** Builds the engine into `wasm/`. With `--dev` it is built quickly, and runs slowly. */

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { STACK_BYTES } from "../src/engine/memory";
import { addTarget, run, targetFolder, wasmBindgen } from "./tools";

const TARGET = "wasm32-unknown-unknown";
const isDev = process.argv.includes("--dev");

addTarget(TARGET);
const bindgen = wasmBindgen();
const config = isDev
  ? "profile.dev.package.kalmar.opt-level=0"
  : `target.${TARGET}.rustflags=["-Ctarget-feature=+simd128"]`;
const options = ["--target", TARGET, "--profile", isDev ? "dev" : "web", "--config", config];
run("cargo", "rustc", "--package", "kalmar-web", ...options, "--", `-Clink-arg=-zstack-size=${STACK_BYTES}`);
const built = join(targetFolder(), TARGET, isDev ? "debug" : "web", "kalmar_web.wasm");
run(bindgen, built, "--target=bundler", "--no-typescript", "--remove-name-section", "--out-dir=wasm", "--out-name=engine");

// It runs the engine, through the glue that has just been written.
const { starterOf } = await import("./starter");
const whole = readFileSync("wasm/engine_bg.wasm");
for (const [name, code] of Object.entries({ whole, starter: await starterOf(whole) })) {
  const packed = gzipSync(code, { level: isDev ? 1 : 9 });
  writeFileSync(`wasm/${name}.wasm.gzip`, packed);
  console.log(`${name}: ${code.length} bytes, and ${packed.length} compressed`);
}
