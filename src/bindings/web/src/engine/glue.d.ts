/** What wasm-bindgen writes. */
declare module "*/engine_bg.js" {
  export function call(request: string): string;
  export function __wbg_set_wasm(exports: WebAssembly.Exports): void;
}
