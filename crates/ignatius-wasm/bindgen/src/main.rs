//! `ignatius-bindgen MODULE FOLDER`: what the `wasm-bindgen` command does, without installing it.
//!
//! The command must be of exactly the module's version of wasm-bindgen. This shares its lock file.

use anyhow::{Result, bail};
use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let [module, folder] = &arguments[..] else {
        bail!("usage: ignatius-bindgen MODULE FOLDER");
    };
    Bindgen::new()
        .input_path(module)
        .out_name("native")
        .web(true)?
        .omit_default_module_path(true)
        .typescript(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        .generate(folder)
}
