//! `ignatius completions`.

use clap_complete::Shell;
use std::io::{self, Write};
use std::process::ExitCode;

/// Print a script that completes commands and flags in your shell
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ignatius completions bash > ~/.local/share/bash-completion/completions/ignatius
  ignatius completions fish > ~/.config/fish/completions/ignatius.fish
  source <(ignatius completions zsh)")]
pub struct Args {
    /// The shell to complete for
    shell: Shell,
}

pub fn run(args: Args, mut parser: clap::Command) -> anyhow::Result<ExitCode> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut parser, "ignatius", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}
