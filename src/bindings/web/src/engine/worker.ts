/**
 * Answers requests in turn. Until the whole engine has arrived it uses the starter, in which each function that the
 * first results do not call is a trap. The two lay out their memory alike, so the whole can take over from a copy.
 */

import { Instance } from "./instance";
import { failure, type Failure, type FromWorker, type ToWorker } from "./protocol";

const send = (message: FromWorker) => postMessage(message);
const isProgress = (event: string) => event.startsWith('{"kind":"progress"');

let starter: Instance | undefined;
let engine: Instance | undefined;
let whole: WebAssembly.Module | undefined;
let onWhole: ((module: WebAssembly.Module) => void) | undefined;
let turn = Promise.resolve();

async function answer(request: string): Promise<string> {
  const state = starter?.state();
  const sent: string[] = [];
  if (starter && !whole) {
    try {
      return await starter.call(request, (event) => {
        if (!isProgress(event)) sent.push(event);
        send({ event });
      });
    } catch {
      send({ needsWhole: true });
    }
  }
  starter = undefined;
  engine ??= new Instance(whole ?? (await new Promise((resolve) => (onWhole = resolve))), state);
  // The request is run again, and repeats the events that the starter has sent.
  let repeated = 0;
  return engine.call(request, (event) => (event === sent[repeated] ? repeated++ : send({ event })));
}

function explain(error: unknown): Failure {
  const words = error instanceof Error ? error.message : String(error);
  const isPanic = words.startsWith("panicked");
  // Only a stack of variables that has run over leads out of the memory.
  if (!isPanic && /call stack|too much recursion|out of bounds/i.test(words)) {
    const hint = "ask for smaller arguments first, since their results are remembered; or use the `kalmar` command";
    return failure("limit", "the recursion is too deep for this browser's stack", hint);
  }
  // Where an allocation fails, Rust ends without a panic.
  if (isPanic ? words.includes("capacity overflow") : /unreachable|memory|allocat/i.test(words)) {
    return failure("limit", "this browser has no more memory", "ask for a smaller case, or use the `kalmar` command");
  }
  return failure("crash", `the engine failed: ${words}`, "this is a bug in Kalmar");
}

/** After a trap, the requests that wait never get their turn. */
function queue(work: () => Promise<void> | void): void {
  turn = turn.then(work).catch((error) => new Promise(() => send({ trap: explain(error) })));
}

onmessage = ({ data }: MessageEvent<ToWorker>) => {
  if ("request" in data) return queue(async () => send({ answer: await answer(data.request) }));
  if ("starter" in data) return queue(() => void (starter = new Instance(data.starter)));
  whole = data.whole;
  onWhole?.(whole);
};
