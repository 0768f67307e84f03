import * as glue from "../../wasm/engine_bg.js";
import { failure, type Failure, type FromWorker, type ToWorker } from "./protocol";

const send = (message: FromWorker) => postMessage(message);
let panic: string | undefined;
let started: Promise<void> | undefined;
let isSound = true;

Object.assign(globalThis, {
  host: { event: (event: string) => send({ event }), panicked: (message: string) => (panic = message) },
});

async function start(module: WebAssembly.Module): Promise<void> {
  const { exports } = await WebAssembly.instantiate(module, { "./engine_bg.js": glue });
  glue.__wbg_set_wasm(exports);
  (exports.__wbindgen_start as () => void)();
}

function explain(error: unknown): Failure {
  const words = panic ?? String(error);
  if (/call stack|recursion|out of bounds/i.test(String(error))) {
    return failure("limit", "the browser's stack is used up", "recurse less deeply, or use the `kalmar` command");
  }
  // Rust ends without a panic where an allocation fails.
  if (/capacity overflow|unreachable$|unreachable code should|unreachable executed|memory/i.test(words)) {
    return failure("limit", "the browser's memory is used up", "ask for a smaller case");
  }
  return failure("crash", `the engine failed: ${words}`, "this is a bug in Kalmar");
}

async function answer(request: string): Promise<void> {
  try {
    await started;
    if (isSound) send({ answer: glue.call(request) });
  } catch (error) {
    isSound = false;
    send({ trap: explain(error) });
  }
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("module" in data) started = start(data.module);
  else void answer(data.request);
};
