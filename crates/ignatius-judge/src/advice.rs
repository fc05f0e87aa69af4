//! Names the likely mistake when a command is not what its user meant. It never changes a verdict.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::Path;

/// How much of the start of a file tells what it is.
pub const HEAD_BYTES: u64 = 64;

const COMPILERS: [&str; 9] = [
    "cc", "c++", "gcc", "g++", "clang", "clang++", "rustc", "javac", "fpc",
];

/// How to run a file that is no program yet.
struct Recipe {
    /// The command that compiles it to `solution`, if one must.
    build: Option<String>,
    run: String,
}

impl Recipe {
    fn of(path: &Path) -> Option<Self> {
        let name = path.display();
        let compiled = |compiler: &str| (Some(format!("{compiler} {name}")), "./solution".into());
        let by = |interpreter: &str| (None, format!("{interpreter} {name}"));
        let (build, run) = match &*path.extension()?.to_str()?.to_ascii_lowercase() {
            "cpp" | "cc" | "cxx" | "c++" => compiled("g++ -O2 -o solution"),
            "c" => compiled("gcc -O2 -o solution"),
            "rs" => compiled("rustc -O -o solution"),
            "go" => compiled("go build -o solution"),
            "hs" => compiled("ghc -O2 -o solution"),
            "pas" => compiled("fpc -O2 -osolution"),
            "kt" => (
                Some(format!("kotlinc {name} -include-runtime -d solution.jar")),
                "java -jar solution.jar".into(),
            ),
            "java" => (Some(format!("javac -d . {name}")), class_runner(path)?),
            "class" => (None, class_runner(path)?),
            "jar" => by("java -jar"),
            // On Windows, `python3` is usually a stub that opens the store.
            "py" => by(if cfg!(windows) { "python" } else { "python3" }),
            "js" | "mjs" => by("node"),
            "rb" => by("ruby"),
            "pl" => by("perl"),
            "php" => by("php"),
            "lua" => by("lua"),
            _ => return None,
        };
        Some(Self { build, run })
    }

    /// A shell line that builds the program if need be, and then has `usage` made of its command.
    fn line(&self, usage: impl Fn(&str) -> String) -> String {
        match &self.build {
            Some(build) => format!("{build} && {}", usage(&self.run)),
            None => usage(&self.run),
        }
    }
}

fn class_runner(path: &Path) -> Option<String> {
    Some(format!("java {}", path.file_stem()?.display()))
}

/// Empty for anything but a plain file, since reading a pipe would use it up.
fn head_of(path: &Path) -> Vec<u8> {
    let mut head = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(HEAD_BYTES).read_to_end(&mut head));
    }
    head
}

/// Whether the bytes open a script, or a binary of Linux, Windows or macOS.
fn is_program(head: &[u8]) -> bool {
    let marks: [&[u8]; 4] = [b"#!", b"\x7FELF", b"MZ", b"\xCF\xFA\xED\xFE"];
    marks.iter().any(|mark| head.starts_with(mark))
}

fn is_maze(head: &[u8]) -> bool {
    let text = String::from_utf8_lossy(head);
    let mut words = text.split_whitespace();
    (words.by_ref().take(2)).all(|side| side.parse::<u32>().is_ok())
        && words.next().is_some_and(|row| row.starts_with('.'))
}

/// A path as a command, which the system would otherwise look for in `PATH`.
fn as_command(path: &Path) -> String {
    let is_bare = path.parent() == Some(Path::new(""));
    format!("{}{}", if is_bare { "./" } else { "" }, path.display())
}

fn stress_line(program: &str) -> String {
    format!("ignatius stress -- {program}")
}

/// If `program` is source code with no `#!` line, how to stress it.
pub(crate) fn source_code(program: &Path) -> Option<String> {
    let recipe = Recipe::of(program)?;
    (program.is_file() && !is_program(&head_of(program))).then(|| {
        let line = recipe.line(stress_line);
        format!("it is not a program that can start by itself; try `{line}`")
    })
}

/// Why the system may have refused to start `program`.
pub(crate) fn not_started(program: &Path, is_forbidden: bool) -> Option<String> {
    let (name, command) = (program.to_string_lossy(), as_command(program));
    let head = head_of(program);
    let first_line = head.split(|&byte| byte == b'\n').next()?;
    if !program.is_file() {
        if name.contains(' ') {
            return Some(
                "no shell is used, so give the program and its arguments as separate words".into(),
            );
        }
        let mut sources = ["cpp", "cc", "c", "rs", "go"].into_iter();
        let source = sources.find_map(|kind| {
            Some(program.with_extension(kind)).filter(|source| source.is_file())
        })?;
        let line = Recipe::of(&source)?.line(stress_line);
        Some(format!("it has yet to be compiled; try `{line}`"))
    } else if is_maze(&head) {
        Some("`stress` makes its own mazes, and wants your program".into())
    } else if command != name {
        Some(format!("for the file in this folder, write `{command}`"))
    } else if is_forbidden {
        Some(format!("`chmod +x {name}` allows it to run"))
    } else if head.starts_with(b"#!") && first_line.ends_with(b"\r") {
        Some("its `#!` line ends in a carriage return; save it with Unix line endings".into())
    } else {
        let missing = "the interpreter in its `#!` line is missing";
        head.starts_with(b"#!").then(|| missing.into())
    }
}

/// What is amiss in the command of a program that started, and failed.
pub(crate) fn odd_command(command: &[OsString]) -> Option<String> {
    let (program, arguments) = command.split_first()?;
    let mut sources = (arguments.iter().map(Path::new))
        .filter(|word| !word.to_string_lossy().contains([' ', '=']))
        .filter_map(|path| Some((path, Recipe::of(path)?)));
    let (source, recipe) = sources.next()?;
    let name = Path::new(program).file_name()?.to_str()?;
    if !source.exists() {
        Some(format!("there is no file {}", source.display()))
    } else if COMPILERS.contains(&name) {
        let line = recipe.line(stress_line);
        Some(format!("{name} only compiles the program; try `{line}`"))
    } else {
        let is_shell_sign = |word: &OsString| word == "<" || word == "|" || word == "&&";
        (arguments.iter().any(is_shell_sign)).then(|| "no shell is used to run the command".into())
    }
}

pub(crate) const IGNORES_INPUT: &str = "the program seems not to read its standard input, where \
    the mazes are; if it opens a file of its own, as with freopen(\"in.txt\", ...), take that out";

pub(crate) const CRASHES_EARLY: &str = "the program failed before it read its standard input, so no \
    maze is to blame; either it cannot start, or it opens a file of its own, as with freopen";

pub(crate) const PRINTS_NOTHING: &str = "the program printed nothing; if it reads or writes a file \
    of its own, as with freopen, make it use standard input and standard output";

pub(crate) const NEVER_STOPS: &str = "the program seems never to stop at the end of the input, where \
    no `0 0` comes; test each read, as in `while (scanf(\"%d %d\", &n, &m) == 2)` (at the end scanf \
    gives -1, which is true) or `while (cin >> n >> m)`; in Python catch EOFError, and in Java ask \
    hasNext()";

/// What may be amiss when `check` does not accept. `files` are all its arguments, and the heads
/// are the first [`HEAD_BYTES`] of the input and of the output, if those could be read.
pub fn odd_files(files: &[&Path], heads: Option<(&[u8], &[u8])>) -> Option<String> {
    let program = files.iter().enumerate().find_map(|(place, &path)| {
        let is_built = is_program(&head_of(path));
        let recipe = Recipe::of(path).filter(|_| path.is_file()).or_else(|| {
            let (build, run) = (None, as_command(path));
            is_built.then_some(Recipe { build, run })
        })?;
        Some((path, recipe, files.get(usize::from(place == 0))?.display()))
    });
    if let Some((path, recipe, input)) = program {
        let line = recipe.line(|run| format!("{run} < {input} | ignatius check {input} -"));
        let name = path.display();
        return Some(format!(
            "{name} is a program, and `check` wants what it prints; try `{line}`"
        ));
    }
    let (input, output) = heads?;
    let is_answer = |head: &[u8]| {
        let text = head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head);
        let text = text.trim_ascii_start();
        text.starts_with(b"It takes") || text.starts_with(b"God please")
    };
    let advice = if is_answer(input) {
        "the files seem to be swapped: the mazes come first, and then the program's output"
    } else if is_maze(output) {
        "the output holds mazes; give what the program prints for them"
    } else if output.is_empty() {
        PRINTS_NOTHING
    } else {
        return None;
    };
    Some(advice.into())
}
