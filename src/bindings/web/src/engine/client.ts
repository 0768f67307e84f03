import { starter, whole } from "./module";
import { failure, type Cause, type Failure, type FromWorker, type Problem, type ToWorker } from "./protocol";

export class EngineError extends Error implements Failure {
  override readonly cause: Cause;
  readonly problems: Problem[];
  readonly text: string;

  constructor({ message, cause, problems, text }: Failure) {
    super(message);
    this.cause = cause;
    this.problems = problems;
    this.text = text;
  }
}

interface Call {
  onEvent?: (event: never) => void;
  resolve(reply: unknown): void;
  reject(error: EngineError): void;
}

/** The engine in a worker of its own, which starts with the first call. Calls are answered in order. */
export class Engine {
  /** It changes whenever the worker's state is lost. */
  generation = 0;
  #worker: Worker | undefined;
  #ready: Promise<void> = Promise.resolve();
  #calls: Call[] = [];

  /** `method` is `subject.verb`. It rejects with an `EngineError`. */
  call<Reply, Event = never>(method: string, params: object = {}, onEvent?: (event: Event) => void): Promise<Reply> {
    // Rust's texts cannot hold half of a surrogate pair.
    const wellFormed = (_: string, value: unknown) => (typeof value === "string" ? value.toWellFormed() : value);
    const request = JSON.stringify({ ...params, method }, wellFormed);
    const worker = (this.#worker ??= this.#start());
    if (whole.module) worker.postMessage({ whole: whole.module } satisfies ToWorker);
    void this.#ready.then(() => worker.postMessage({ request } satisfies ToWorker));
    return new Promise((resolve, reject) => this.#calls.push({ onEvent, resolve, reject }));
  }

  /** Ends the worker, whatever it is doing. The calls under way reject with the cause `stopped`. */
  stop(): void {
    this.#end(failure("stopped", "stopped"));
  }

  #start(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    const post = (message: ToWorker) => worker.postMessage(message);
    const unloaded = () => {
      if (this.#worker !== worker) return;
      this.#end(failure("crash", "the engine could not be loaded", "check the connection, and try again"));
    };
    worker.onerror = unloaded;
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if ("needsWhole" in data) whole.load().then((whole) => post({ whole }), unloaded);
      else if (this.#worker === worker) this.#receive(data);
    };
    this.#ready = whole.module ? Promise.resolve() : starter.load().then((starter) => post({ starter }), unloaded);
    return worker;
  }

  #receive(message: Exclude<FromWorker, { needsWhole: true }>): void {
    if ("trap" in message) return this.#end(message.trap);
    if ("event" in message) return this.#calls[0]?.onEvent?.(JSON.parse(message.event) as never);
    const answer = JSON.parse(message.answer) as { reply: unknown } | { failure: Failure };
    const call = this.#calls.shift();
    if ("failure" in answer) call?.reject(new EngineError(answer.failure));
    else call?.resolve(answer.reply);
  }

  #end(reason: Failure): void {
    this.#worker?.terminate();
    this.#worker = undefined;
    this.generation++;
    for (const call of this.#calls.splice(0)) call.reject(new EngineError(reason));
  }
}
