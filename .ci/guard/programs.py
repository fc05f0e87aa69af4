"""Runs an example against today's builds, in a folder of its own."""

import doctest
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path

from examples import Example
from results import Result, file_facts, printed_facts

ROOT = Path(__file__).resolve().parents[2]
MARK = "-- the example begins --"
"""Printed after the earlier examples of a session, whose results are their own."""

CodeOf = Callable[[Example], str]
Done = subprocess.CompletedProcess[str]


def call(command: list[str], folder: Path, stdin: str = "") -> Done:
    """`ignatius` on the path is the command under test, and `python3` is this Python."""
    programs = [Path(os.environ["IGNATIUS"]).absolute().parent, Path(sys.executable).parent]
    path = os.pathsep.join([*map(str, programs), os.environ["PATH"]])
    return subprocess.run(
        command,
        cwd=folder,
        env=os.environ | {"PATH": path, "MPLBACKEND": "agg"},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=300,
    )


def shell(code: str, folder: Path) -> Done:
    return call(["bash", "-e", "-o", "pipefail", "-c", code], folder)


def python(parts: list[str], folder: Path) -> Done:
    def script(code: str) -> str:
        """Statements at a prompt print their values, as they do in the docs."""
        prompts = [prompt.source for prompt in doctest.DocTestParser().get_examples(code)]
        return "\n".join(f"exec(compile({each!r}, 'docs', 'single'))" for each in prompts) or code

    return call([sys.executable, "-c", "\n".join(map(script, parts))], folder)


def javascript(parts: list[str], folder: Path) -> Done:
    (folder / "node_modules").mkdir()
    (folder / "node_modules/ignatius").symlink_to(Path(os.environ["IGNATIUS_NPM"]).resolve())
    code = re.sub(r"(?m)^(.*); +// → .*", r"console.log(\1);", "\n".join(parts))
    return call(["node", "--input-type=module", "--eval", code], folder)


@cache
def rust_libraries(cargo_flags: str) -> list[str]:
    """The flags with which rustc finds what Cargo built, so that no library is built twice."""
    command = ["cargo", "build", "--quiet", "--message-format=json-render-diagnostics"]
    messages = subprocess.check_output([*command, *cargo_flags.split()], cwd=ROOT, text=True)
    flags = []
    for message in map(json.loads, messages.splitlines()):
        name = message.get("target", {}).get("name")
        if name in ("ignatius", "ignatius_formats", "ndarray", "tempfile"):
            for file in map(Path, message.get("filenames", [])):
                if file.suffix == ".rmeta":
                    # Cargo names a library's copy in target/debug, which the next build replaces.
                    # Its own file lies beside its metadata.
                    flags += [f"--extern={name}={file.with_suffix('.rlib')}", f"-L{file.parent}"]
    return flags


def rust(code: str, cargo_flags: str, folder: Path) -> Done:
    if "fn main" not in code:
        code = f"fn main() -> Result<(), impl std::fmt::Debug> {{\n{code}\n}}"
    (folder / "example.rs").write_text(code)
    built = call(["rustc", "--edition=2024", "example.rs", *rust_libraries(cargo_flags)], folder)
    # Of the programs, only maze.rs reads its standard input.
    mazes = (folder / "examples/maze.txt").read_text()
    return built if built.returncode else call(["./example"], folder, mazes)


def run(example: Example, code_of: CodeOf, release: Path) -> tuple[Result, str]:
    """Gives the result, and all that the example printed."""
    with tempfile.TemporaryDirectory() as scratch:
        for inputs in "examples", "docs/images":
            shutil.copytree(release / inputs, Path(scratch, inputs))
        folder = Path(scratch, example.folder)
        earlier = [f"{each.before}\n{code_of(each)}" for each in example.earlier]
        own = [example.before, code_of(example), example.after]
        if example.language == "shell":
            for code in [*earlier, example.before]:
                shell(code, folder)
        times_before = {path: path.stat().st_mtime_ns for path in folder.rglob("*")}

        match example.language:
            case "shell":
                done = shell(code_of(example), folder)
            case "python":
                done = python([*earlier, f"print({MARK!r})", *own], folder)
            case "js":
                done = javascript([*earlier, f"console.log({MARK!r});", *own], folder)
            case _:
                done = rust("\n".join(own), example.cargo, folder)

        printed = printed_facts(done.stdout.split(MARK)[-1], example.keep)
        result: Result = {"exit code": [done.returncode], "printed": printed}
        if example.language in ("shell", "python"):
            for path in sorted({*folder.glob("*"), *folder.glob("docs/images/*")}):
                if path.stat().st_mtime_ns != times_before.get(path):
                    result[path.name] = file_facts(path, path.name in example.tied_files)
        return result, done.stdout + done.stderr
