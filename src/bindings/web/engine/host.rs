//! What the browser gives the engine: a clock, memory, and a way to the page.

use std::alloc::System;
use std::time::Duration;

use cap::Cap;
use serde_json::Value;
use wasm_bindgen::prelude::wasm_bindgen;

/// It counts the bytes in use. The module's memory never shrinks, so its size would not tell.
#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn milliseconds() -> f64;

    #[wasm_bindgen(js_namespace = host, js_name = event)]
    fn send(event: &str);

    #[wasm_bindgen(js_namespace = host)]
    fn panicked(message: &str);
}

#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| panicked(&panic.to_string())));
}

/// Sends an event to the caller's `onEvent`. Its `kind` says which it is.
pub fn emit(event: &Value) {
    send(&event.to_string());
}

pub fn time() -> Duration {
    Duration::from_micros((milliseconds() * 1000.0) as u64)
}

pub fn memory_in_use() -> u64 {
    ALLOCATOR.allocated() as u64
}
