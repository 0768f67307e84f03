//! A deep recursion goes from one of the browser's small stacks to the next. An export that is called through
//! `WebAssembly.promising` gets a new one, and runs at once.

use scoped_tls_hkt::scoped_thread_local;
use wasm_bindgen::prelude::wasm_bindgen;

/// A stack has about a megabyte, and a level may hold a whole nested expression.
const LEVELS: u32 = 64;

scoped_thread_local!(static mut WORK: for<'a> &'a mut (dyn FnMut() + 'a));

#[wasm_bindgen]
extern "C" {
    /// Calls [`resume`] on a new stack. It returns even if that traps.
    #[wasm_bindgen(js_namespace = host, js_name = switchStack)]
    fn switch_stack();

    /// Throws on the trap of the last switch.
    #[wasm_bindgen(js_namespace = host)]
    fn rethrow();
}

#[wasm_bindgen(start)]
fn allow_deep_recursion() {
    kalmar::switch_stacks(LEVELS, |work| {
        let mut has_returned = false;
        let mut watched = || {
            work();
            has_returned = true;
        };
        WORK.set(&mut watched, switch_stack);
        if !has_returned {
            rethrow();
        }
    });
}

#[wasm_bindgen]
pub fn resume() {
    WORK.with(|work| work());
}
