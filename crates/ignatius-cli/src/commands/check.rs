//! `ignatius check`.

use crate::input::Input;
use crate::messages::{note, say};
use crate::output;
use anyhow::{Context, bail, ensure};
use ignatius::maze::{Checker, Fault};
use ignatius_judge::advice;
use ignatius_judge::verdict::{self, count_cases};
use std::fmt::{Display, Write};
use std::io::{BufReader, Read};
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
    override_usage = "ignatius check INPUT OUTPUT [ANSWER [REPORT [-appes]]]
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
    /// Write REPORT as testlib's XML; also spelt -appes
    #[arg(long)]
    appes: bool,
    #[command(flatten)]
    _test: TestName,
}

/// What Polygon tells a testlib program about the test.
#[derive(clap::Args)]
pub struct TestName {
    /// Ignored, since every test is judged alike
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    testset: Option<String>,
    /// Ignored too
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    group: Option<String>,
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
    say(format_args!("FAIL {message}"));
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
            (Judge::Testlib, [_]) => bail!(
                "expected the arguments INPUT OUTPUT; for a program's output from a pipe, OUTPUT is -"
            ),
            (Judge::Testlib, _) => bail!("expected the arguments INPUT OUTPUT [ANSWER [REPORT]]"),
            (Judge::Kattis, _) => bail!("expected the arguments INPUT ANSWER FEEDBACK_DIR"),
            (Judge::Hustoj, _) => bail!("expected the arguments INPUT ANSWER OUTPUT"),
        })
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Outcome {
    Accepted = 0,
    WrongAnswer = 1,
    WrongFormat = 2,
    Fail = JUDGE_AT_FAULT as isize,
}

impl Outcome {
    /// How testlib starts a message, and names the outcome in XML.
    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("ok", "accepted"),
            Self::WrongAnswer => ("wrong answer", "wrong-answer"),
            Self::WrongFormat => ("wrong output format", "presentation-error"),
            Self::Fail => ("FAIL", "fail"),
        }
    }
}

fn check(args: &Args) -> anyhow::Result<u8> {
    let call = Call::parse(args)?;
    ensure!(
        [call.input, call.output] != [Path::new("-"); 2],
        "the input and the output cannot both be standard input"
    );
    ensure!(
        !args.appes || args.judge == Judge::Testlib && call.report.is_some(),
        "-appes needs the arguments INPUT OUTPUT ANSWER REPORT"
    );
    let files: Vec<_> = args.files.iter().take(3).map(PathBuf::as_path).collect();
    if let Some(report) = &call.report {
        output::check(report, &files)?;
    }

    let mut findings = Findings::default();
    let (outcome, reason) = judge(&call, args.judge, &mut findings)
        .unwrap_or_else(|error| (Outcome::Fail, format!("{error:#}")));
    let message = format!("{} {reason}", outcome.names().0);
    // Only a judge that reads XML learns of its own fault from the report.
    if let Some(report) = (call.report.as_ref()).filter(|_| args.appes || outcome != Outcome::Fail)
    {
        let text = if args.appes {
            xml_report(outcome, &reason)
        } else {
            format!("{message}\n")
        };
        output::write_in_place(report, text.as_bytes())?;
    }
    match (args.judge, outcome) {
        (Judge::Kattis, Outcome::Accepted) => return Ok(42),
        (Judge::Kattis, Outcome::WrongAnswer | Outcome::WrongFormat) => return Ok(43),
        _ => say(message),
    }
    if outcome == Outcome::Accepted {
        for slip in findings.forgiven {
            note(format_args!(
                "strict judges, HDU among them, will not accept this: {slip}"
            ));
        }
    } else {
        let heads = (findings.heads.as_ref()).map(|[input, output]| (&input[..], &output[..]));
        advice::odd_files(&files, heads).into_iter().for_each(note);
    }
    Ok(outcome as u8)
}

/// What judging saw, for the notes that follow the verdict.
#[derive(Default)]
struct Findings {
    /// How the input and the output begin.
    heads: Option<[Vec<u8>; 2]>,
    forgiven: Vec<String>,
}

fn judge(call: &Call, judge: Judge, findings: &mut Findings) -> anyhow::Result<(Outcome, String)> {
    let (mut input, mut output) = (
        Input::open(Some(call.input))?,
        Input::open(Some(call.output))?,
    );
    let [input_head, output_head] = &*findings
        .heads
        .insert([head(&mut input)?, head(&mut output)?]);
    let mut output_head = &output_head[..];
    if judge == Judge::Testlib
        && let Some(text) = output_head.strip_prefix("\u{FEFF}".as_bytes())
    {
        output_head = text;
        (findings.forgiven).push("the output starts with a byte order mark".into());
    }
    let checker = Checker::new(BufReader::new(output_head.chain(output.stream)))
        .with_any_case(call.any_case)
        .with_exact_spacing(call.exact_spacing);
    let mazes = BufReader::new(input_head.as_slice().chain(input.stream));
    Ok(match verdict::judge(mazes, &input.name, checker)? {
        Ok(accepted) => {
            (findings.forgiven).extend(accepted.odd_spacing.map(|slip| slip.to_string()));
            (Outcome::Accepted, count_cases(accepted.cases))
        }
        Err(wrong) if wrong.fault() == Fault::Format => (Outcome::WrongFormat, wrong.to_string()),
        Err(wrong) => (Outcome::WrongAnswer, wrong.to_string()),
    })
}

fn head(file: &mut Input) -> anyhow::Result<Vec<u8>> {
    let mut head = Vec::new();
    (file.stream.by_ref().take(advice::HEAD_BYTES))
        .read_to_end(&mut head)
        .with_context(|| format!("cannot read {}", file.name))?;
    Ok(head)
}

/// The report in testlib's very form, down to the blanks, and in ASCII whatever the reason holds.
fn xml_report(outcome: Outcome, reason: &str) -> String {
    let mut text = String::new();
    for symbol in reason.chars() {
        match symbol {
            _ if symbol.is_control() => text.push('.'),
            '&' | '<' | '>' | '"' | '\u{80}'.. => _ = write!(text, "&#{};", u32::from(symbol)),
            _ => text.push(symbol),
        }
    }
    let name = outcome.names().1;
    format!(
        "<?xml version=\"1.0\" encoding=\"windows-1251\"?><result outcome = \"{name}\">{text}</result>\n"
    )
}
