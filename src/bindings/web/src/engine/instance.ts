/** An instance of the engine's module, with what it needs of its host. There is one at a time. */

import * as glue from "../../wasm/engine_bg.js";
import { STACK_BYTES } from "./memory";

interface Exports {
  memory: WebAssembly.Memory;
  resume: () => void;
  __wbindgen_start: () => void;
}

const PAGE_BYTES = 1 << 16;

/** A browser without `promising` has just one stack, which holds some hundred calls of Kalmar's. */
const { promising = (work: () => void) => work } = WebAssembly as { promising?: (work: () => void) => () => unknown };

let previous: Exports | undefined;

export class Instance {
  readonly exports: Exports;
  #onEvent: (event: string) => void = () => {};
  #panic: string | undefined;
  #lastSwitch: unknown;
  #failedSwitch: Promise<unknown> | undefined;

  /** `state` is that of an instance of the same build. */
  constructor(module: WebAssembly.Module, state?: Uint8Array) {
    const { exports } = new WebAssembly.Instance(module, { "./engine_bg.js": glue });
    const { memory, resume, __wbindgen_start: start } = (this.exports = exports as unknown as Exports);
    const resumeOnNewStack = promising(resume);
    const host = {
      event: (event: string) => this.#onEvent(event),
      panicked: (message: string) => (this.#panic = message),
      switchStack: () => (this.#lastSwitch = resumeOnNewStack()),
      rethrow: () => {
        const trap = Promise.resolve(this.#lastSwitch).catch((error: unknown) => error);
        this.#failedSwitch ??= trap;
        throw new Error("a trap on another stack");
      },
    };
    Object.assign(globalThis, { host });
    // The glue keeps its view of a memory until that has grown.
    previous?.memory.grow(0);
    glue.__wbg_set_wasm(exports);
    previous = this.exports;
    start();
    if (state) {
      memory.grow((STACK_BYTES + state.length - memory.buffer.byteLength) / PAGE_BYTES);
      new Uint8Array(memory.buffer).set(state, STACK_BYTES);
    }
  }

  /** A copy of all that it remembers between two calls. */
  state(): Uint8Array {
    return new Uint8Array(this.exports.memory.buffer.slice(STACK_BYTES));
  }

  /** It rejects with the words of a trap, after which the instance must not be called again. */
  async call(request: string, onEvent: (event: string) => void): Promise<string> {
    this.#onEvent = onEvent;
    try {
      return glue.call(request);
    } catch (error) {
      throw new Error(this.#panic ?? String((await this.#failedSwitch) ?? error), { cause: error });
    }
  }
}
