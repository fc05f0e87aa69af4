//! `ignatius show`.

mod transcript;
mod verdict;

use crate::exhibit::Exhibit;
use crate::grid_args::{EndArgs, GridArgs, Loaded};
use crate::input::{extension_of, name_of};
use crate::messages::note;
use crate::{output, overlay};
use anyhow::{Context, Result, bail, ensure};
use ignatius::maze::Maze;
use ignatius_draw::terminal::{self, Ending};
use ignatius_draw::{Page, Picture, Scene, Shade};
use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

/// Draw a route in the terminal, as a picture, or as a page that replays it
///
/// FILE holds HDU mazes, or any grid that `route` reads. The terminal and the page show every
/// case of a maze file; a picture and --play show the first. --case picks one.
#[derive(clap::Args)]
#[command(mut_arg("case", |flag| flag.help(
    "Which case of a maze file to show [default: all in the terminal and the page, otherwise 1]"
)))]
#[command(after_help = "\
Examples:
  ignatius show examples/maze.txt --play
  ignatius show examples/maze.txt -o replay.html
  ignatius show examples/valley.asc --from 6,0 --to 0,9 -o route.png
  ./my-solution < mazes.txt | ignatius show mazes.txt --check - -o fault.svg")]
pub struct Args {
    /// The mazes or the grid; - is standard input [default: -, or none with --elevation]
    #[arg(value_name = "FILE")]
    path: Option<PathBuf>,

    /// Draw to a .png, .svg, .gif or .html file, not in the terminal
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Watch the walk in the terminal
    #[arg(long, conflicts_with = "output")]
    play: bool,

    /// Draw a program's answer beside an optimal route, and mark its first fault; - is standard
    /// input
    #[arg(long, value_name = "OUTPUT", conflicts_with_all = EndArgs::IDS)]
    check: Option<PathBuf>,

    /// What the colour of the ground tells [default: weight, unless weights are all alike or are
    /// drawn as monsters]
    #[arg(long, value_name = "VALUE")]
    shade: Option<ShadeFlag>,

    /// The heading [default: the file's name and the case]
    #[arg(long, value_name = "TEXT")]
    title: Option<String>,

    #[command(flatten)]
    ends: EndArgs,

    #[command(flatten)]
    grid: GridArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum ShadeFlag {
    /// What each cell costs to cross
    Weight,
    /// The least total from the start to each cell
    Arrival,
}

#[derive(Clone, Copy)]
enum Medium<'a> {
    Text,
    Play,
    Picture(Picture, &'a Path),
    Page(&'a Path),
}

pub fn run(args: Args) -> Result<ExitCode> {
    let medium = args.medium()?;
    match (
        args.grid
            .load_cases(args.path.as_deref(), &args.ends.places())?,
        &args.check,
    ) {
        (Loaded::Map(_), Some(_)) => {
            bail!(
                "--check needs HDU mazes under their own rules, and {} is read as another grid",
                name_of(args.grid.main_path(args.path.as_deref()))
            )
        }
        (Loaded::Map(map), None) => {
            match medium {
                Medium::Picture(picture, _) => picture.check(&map.grid)?,
                _ => ensure!(
                    map.planes().is_none(),
                    "the terminal and the page cannot show a stack of planes; -o FILE.png or FILE.svg shows floors"
                ),
            }
            let exhibit = Exhibit::of_map(&map, &args.ends, args.grid.case());
            args.show(medium, [exhibit].into_iter())
        }
        (Loaded::Mazes(mazes), Some(output)) => {
            let exhibit = verdict::first_fault(&mazes, args.grid.case(), output);
            args.show(medium, [exhibit].into_iter())
        }
        (Loaded::Mazes(mazes), None) => {
            let exhibit = |index: usize| {
                let case = (mazes.len() > 1).then_some(index + 1);
                Exhibit::of_maze(&mazes[index], &args.ends, case)
            };
            args.show(medium, args.cases(&mazes, medium).map(exhibit))
        }
    }
}

impl Args {
    /// Also finds what is wrong with the files' names, before any work is done.
    fn medium(&self) -> Result<Medium<'_>> {
        let stdin = Path::new("-");
        let inputs = self.grid.inputs(
            self.path.as_deref(),
            self.check.as_deref().into_iter().chain(self.ends.files()?),
        )?;
        let Some(path) = self.output.as_deref().filter(|&path| path != stdin) else {
            if self.play && !terminal::can_play() {
                note(
                    "--play needs a terminal, so this is the finished walk; -o FILE.gif keeps it moving",
                );
                return Ok(Medium::Text);
            }
            return Ok(if self.play {
                Medium::Play
            } else {
                Medium::Text
            });
        };
        let medium = match Picture::of(path) {
            Some(picture) => Medium::Picture(picture, path),
            None if matches!(&*extension_of(path), "html" | "htm") => Medium::Page(path),
            None => bail!("{} is not .png, .svg, .gif or .html", path.display()),
        };
        output::check(path, &inputs)?;
        Ok(medium)
    }

    /// The cases to show, counted from 0.
    fn cases(&self, mazes: &[Maze], medium: Medium) -> Range<usize> {
        match (self.grid.case(), medium) {
            (Some(case), _) => case - 1..case,
            (None, Medium::Play | Medium::Picture(..)) if mazes.len() > 1 => {
                note(format_args!(
                    "showing the first of {} cases; --case picks another",
                    mazes.len()
                ));
                0..1
            }
            (None, _) => 0..mazes.len(),
        }
    }

    fn show(
        &self,
        medium: Medium,
        exhibits: impl ExactSizeIterator<Item = Result<Exhibit>>,
    ) -> Result<ExitCode> {
        let (mut page, count) = (Page::default(), exhibits.len());
        for (index, exhibit) in exhibits.enumerate() {
            let exhibit = exhibit?;
            let label = exhibit.label();
            let (grid, field) = (exhibit.grid.clone(), exhibit.field()?);
            let title = self.title(exhibit.case);
            let scene = Scene {
                title,
                shade: self.shade.map(|flag| match flag {
                    ShadeFlag::Weight => Shade::Weight,
                    ShadeFlag::Arrival => Shade::Arrival,
                }),
                ..exhibit.into_scene(&grid, &field)
            };
            match medium {
                Medium::Text => {
                    io::stdout().write_all(if index > 0 { b"\n" } else { b"" })?;
                    terminal::print(&scene)?;
                }
                Medium::Play => {
                    match terminal::play(&scene).context("cannot play in this terminal")? {
                        Ending::Finished => terminal::print(&scene)?,
                        // As a shell reports a command that the signal ended.
                        Ending::Interrupted(signal) => return Ok(ExitCode::from(128 + signal)),
                    }
                }
                Medium::Picture(picture, path) => {
                    output::write(path, |out| Ok(picture.write(&scene, out)?))?
                }
                Medium::Page(_) => page.add(&scene, &label)?,
            }
            if page.is_full() && index + 1 < count {
                note(format_args!(
                    "the page holds the first {} of {count} cases; --case picks another",
                    index + 1
                ));
                break;
            }
        }
        if let Medium::Page(path) = medium {
            output::write(path, |out| Ok(page.write(&self.title(None), count, out)?))?;
        }
        Ok(ExitCode::SUCCESS)
    }

    fn title(&self, case: Option<usize>) -> String {
        let name = overlay::file_name(self.grid.main_path(self.path.as_deref()));
        match (&self.title, name, case) {
            (Some(title), ..) => title.clone(),
            (None, Some(name), Some(case)) => format!("{name}, case {case}"),
            (None, Some(name), None) => name,
            (None, None, Some(case)) => format!("Case {case}"),
            (None, None, None) => "The best route".to_owned(),
        }
    }
}
