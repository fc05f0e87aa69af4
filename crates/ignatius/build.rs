//! Tells the library what no built-in `cfg` does: that it is compiled without optimisation, and that wider
//! vectors are not worth their time to compile.

use std::env;

/// Set in the workspace's `.cargo/config.toml`.
const BASELINE_IN_DEBUG: &str = "IGNATIUS_BASELINE_IN_DEBUG";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={BASELINE_IN_DEBUG}");
    println!("cargo::rustc-check-cfg=cfg(unoptimised, baseline_only)");
    let has = |name, value| env::var(name).is_ok_and(|given| given == value);
    if has("OPT_LEVEL", "0") {
        println!("cargo::rustc-cfg=unoptimised");
    }
    if has("OPT_LEVEL", "0") || has(BASELINE_IN_DEBUG, "1") && has("PROFILE", "debug") {
        println!("cargo::rustc-cfg=baseline_only");
    }
}
