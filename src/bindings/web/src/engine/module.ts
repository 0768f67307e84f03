/** The engine's code, which all workers share. It is stored compressed, since not every host compresses. */

import starterUrl from "../../wasm/starter.wasm.gzip?url";
import wholeUrl from "../../wasm/whole.wasm.gzip?url";

class Code {
  /** Once it has arrived. */
  module: WebAssembly.Module | undefined;
  #loading: Promise<WebAssembly.Module> | undefined;

  constructor(private readonly url: string) {}

  /** A fetch that fails is tried again the next time. */
  async load(): Promise<WebAssembly.Module> {
    try {
      return (this.module = await (this.#loading ??= this.#compile()));
    } catch (error) {
      this.#loading = undefined;
      throw error;
    }
  }

  async #compile(): Promise<WebAssembly.Module> {
    const code = (await fetch(this.url)).body?.pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(code, { headers: { "content-type": "application/wasm" } }));
  }
}

/** Just the functions that the opening example's first results call. */
export const starter = new Code(starterUrl);
export const whole = new Code(wholeUrl);
