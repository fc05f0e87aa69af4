//! `ignatius check`.

use crate::input::Input;
use crate::output;
use anyhow::{anyhow, bail, ensure};
use ignatius::maze::{Checker, Fault};
use ignatius_judge::verdict::{self, count_cases};
use std::fmt::Display;
use std::io::{self, BufReader, Write};
use std::panic;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Judge a program's answers to mazes, accepting every optimal route
///
/// No answer file is needed, and one that is given is not read. The output is read as words, so
/// any blanks may separate them. Exit code 3 always means that the judge is at fault: bad usage, a
/// missing file or a broken input.
#[derive(clap::Args)]
#[command(
    override_usage = "ignatius check INPUT OUTPUT [ANSWER [REPORT]]
       ignatius check --judge kattis INPUT ANSWER FEEDBACK_DIR [FLAG]... < OUTPUT
       ignatius check --judge hustoj INPUT ANSWER OUTPUT",
    after_help = "Examples:
  ignatius check maze.txt my-answer.txt
  ./solution < maze.txt | ignatius check maze.txt -"
)]
pub struct Args {
    /// The files, in the order that the judge passes them; `-` is standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Whose calling convention and exit codes to follow
    #[arg(long, value_enum, default_value_t = Judge::Testlib)]
    judge: Judge,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Judge {
    /// Also Hydro and `oj test`: 0 accepted, 1 wrong answer, 2 wrong format
    Testlib,
    /// Also DOMjudge: 42 accepted, 43 wrong; the flags are `case_sensitive` and
    /// `space_change_sensitive`
    Kattis,
    /// 0 accepted, 1 wrong answer, 2 wrong format
    Hustoj,
}

pub fn run(args: Args) -> anyhow::Result<ExitCode> {
    // Hydro reads the verdict from the start of standard error, so even a panic must say FAIL.
    panic::set_hook(Box::new(|info| _ = fail(info)));
    Ok(match panic::catch_unwind(|| check(&args)) {
        Ok(Ok(code)) => ExitCode::from(code),
        Ok(Err(error)) => fail(format_args!("{error:#}")),
        Err(_) => ExitCode::from(JUDGE_AT_FAULT),
    })
}

pub const JUDGE_AT_FAULT: u8 = 3;

/// Reports a fault that is not the contestant's. The usual exit code 2 would blame them.
pub fn fail(message: impl Display) -> ExitCode {
    let _ = writeln!(io::stderr(), "FAIL {message}");
    ExitCode::from(JUDGE_AT_FAULT)
}

/// What the judge's arguments ask for.
struct Call<'a> {
    input: &'a Path,
    output: &'a Path,
    report: Option<PathBuf>,
    any_case: bool,
    exact_spacing: bool,
}

impl<'a> Call<'a> {
    fn parse(args: &'a Args) -> anyhow::Result<Self> {
        let plain = |input: &'a PathBuf, output: &'a Path| Self {
            input,
            output,
            report: None,
            any_case: false,
            exact_spacing: false,
        };
        Ok(match (args.judge, &args.files[..]) {
            (Judge::Testlib, [input, output] | [input, output, _])
            | (Judge::Hustoj, [input, _, output]) => plain(input, output),
            (Judge::Testlib, [input, output, _, report]) => Self {
                report: Some(report.clone()),
                ..plain(input, output)
            },
            (Judge::Kattis, [input, _, folder, flags @ ..]) => {
                let has = |name: &str| flags.iter().any(|flag| flag.as_os_str() == name);
                Self {
                    report: Some(folder.join("judgemessage.txt")),
                    any_case: !has("case_sensitive"),
                    exact_spacing: has("space_change_sensitive"),
                    ..plain(input, Path::new("-"))
                }
            }
            (Judge::Testlib, _) => bail!("expected the arguments INPUT OUTPUT [ANSWER [REPORT]]"),
            (Judge::Kattis, _) => bail!("expected the arguments INPUT ANSWER FEEDBACK_DIR"),
            (Judge::Hustoj, _) => bail!("expected the arguments INPUT ANSWER OUTPUT"),
        })
    }
}

fn check(args: &Args) -> anyhow::Result<u8> {
    let call = Call::parse(args)?;
    ensure!(
        [call.input, call.output] != [Path::new("-"); 2],
        "the input and the output cannot both be standard input"
    );
    if let Some(report) = &call.report {
        let files: Vec<_> = args.files[..3].iter().map(PathBuf::as_path).collect();
        output::check(report, &files)?;
    }
    let (input, output) = (
        Input::open(Some(call.input))?,
        Input::open(Some(call.output))?,
    );
    let checker = Checker::new(BufReader::new(output.stream))
        .with_any_case(call.any_case)
        .with_exact_spacing(call.exact_spacing);

    let (code, message) = match verdict::judge(BufReader::new(input.stream), &input.name, checker)?
    {
        Ok(cases) => (0, format!("ok {}", count_cases(cases))),
        Err(wrong) if wrong.fault() == Fault::Format => (2, format!("wrong output format {wrong}")),
        Err(wrong) => (1, format!("wrong answer {wrong}")),
    };
    if let Some(report) = &call.report {
        // Written in place: a judge may have made the file, in a folder closed to the checker.
        std::fs::write(report, format!("{message}\n"))
            .map_err(|error| anyhow!("cannot write {}: {error}", report.display()))?;
    }
    if args.judge == Judge::Kattis {
        return Ok(if code == 0 { 42 } else { 43 });
    }
    // The exit code carries the verdict even if nobody listens.
    let _ = writeln!(io::stderr(), "{message}");
    Ok(code)
}
