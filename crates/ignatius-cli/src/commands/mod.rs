//! A file a command.

mod check;
mod completions;
mod field;
mod generate;
mod man;
mod package;
mod route;
mod show;
mod solve;
mod stress;
mod validate;

use std::process::ExitCode;

#[derive(clap::Subcommand)]
pub enum Command {
    Solve(solve::Args),
    Check(check::Args),
    Validate(validate::Args),
    Generate(generate::Args),
    Stress(stress::Args),
    Package(package::Args),
    Route(route::Args),
    Field(field::Args),
    Show(show::Args),
    Completions(completions::Args),
    Man(man::Args),
}

impl Command {
    pub fn run(self) -> anyhow::Result<ExitCode> {
        match self {
            Self::Solve(args) => solve::run(args),
            Self::Check(args) => check::run(args),
            Self::Validate(args) => validate::run(args),
            Self::Generate(args) => generate::run(args),
            Self::Stress(args) => stress::run(args),
            Self::Package(args) => package::run(args),
            Self::Route(args) => route::run(args),
            Self::Field(args) => field::run(args),
            Self::Show(args) => show::run(args),
            Self::Completions(args) => completions::run(args),
            Self::Man(args) => man::run(args),
        }
    }
}
