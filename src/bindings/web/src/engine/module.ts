import url from "../../wasm/engine.wasm.gzip?url";

let module: Promise<WebAssembly.Module> | undefined;

/** The engine's code, which all workers share. It is stored compressed, since not every host compresses. */
export function compiled(): Promise<WebAssembly.Module> {
  module ??= fetch(url).then((response) => {
    const code = response.body?.pipeThrough(new DecompressionStream("gzip"));
    return WebAssembly.compileStreaming(new Response(code, { headers: { "content-type": "application/wasm" } }));
  });
  module.catch(() => (module = undefined));
  return module;
}
