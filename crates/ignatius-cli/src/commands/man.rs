//! `ignatius man`.

use crate::output;
use anyhow::{Context, Result};
use clap_mangen::Man;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

/// Print a manual page, or install them all
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  ignatius man route | man -l -
  ignatius man --dir ~/.local/share/man/man1")]
pub struct Args {
    /// The command whose page to print [default: the overview]
    command: Option<String>,

    /// Write every page into this folder
    #[arg(long, value_name = "DIR", conflicts_with = "command")]
    dir: Option<PathBuf>,
}

pub fn run(args: Args, parser: clap::Command) -> Result<ExitCode> {
    let mut root = parser.disable_help_subcommand(true);
    root.build();
    if let Some(dir) = args.dir {
        std::fs::create_dir_all(&dir).with_context(|| format!("cannot make {}", dir.display()))?;
        for command in [&root].into_iter().chain(root.get_subcommands()) {
            let name = Man::new(command.clone()).get_filename();
            output::write(&dir.join(name), |out| render(command, out))?;
        }
        return Ok(ExitCode::SUCCESS);
    }
    let command = match &args.command {
        Some(name) => root.find_subcommand(name).with_context(|| {
            format!("there is no command {name:?}; `ignatius --help` lists them")
        })?,
        None => &root,
    };
    render(command, &mut io::stdout())?;
    Ok(ExitCode::SUCCESS)
}

fn render(command: &clap::Command, out: &mut impl Write) -> Result<()> {
    let mut page = Vec::new();
    Man::new(command.clone())
        .source(concat!("ignatius ", env!("CARGO_PKG_VERSION")))
        .render(&mut page)?;
    // The examples come as running text under a stock heading; keep their lines apart.
    let page = String::from_utf8(page)?.replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n.nf\n");
    Ok(out.write_all(page.replace(".SH EXTRA\n", ".SH NOTES\n.nf\n").as_bytes())?)
}
