//! Gives the module a stack for its variables that outlasts the browser's own stack of calls.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_FAMILY").is_ok_and(|family| family == "wasm") {
        println!("cargo::rustc-link-arg=-zstack-size={}", 32 << 20);
    }
}
