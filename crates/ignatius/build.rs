//! Tells the library what no built-in `cfg` does: that it is compiled without optimisation, and that wider
//! vectors are not worth their time to compile.

use std::env;

/// It may name `debug` or `release`. The workspace sets it in `.cargo/config.toml`.
const BASELINE_PROFILE: &str = "IGNATIUS_BASELINE_PROFILE";

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed={BASELINE_PROFILE}");
    println!("cargo::rustc-check-cfg=cfg(unoptimised, baseline_only)");
    let is_unoptimised = env::var("OPT_LEVEL").is_ok_and(|level| level == "0");
    if is_unoptimised {
        println!("cargo::rustc-cfg=unoptimised");
    }
    let is_named = env::var(BASELINE_PROFILE).is_ok_and(|named| env::var("PROFILE") == Ok(named));
    if is_unoptimised || is_named {
        println!("cargo::rustc-cfg=baseline_only");
    }
}
