"""Finds the examples in the release's docs, and prepares each as examples.toml says."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import tomllib

NOTES = tomllib.loads(Path(__file__).with_name("examples.toml").read_text())
LANGUAGES = {
    "sh": "shell",
    "console": "shell",
    "python": "python",
    "pycon": "python",
    "js": "js",
    "rust": "rust",
}
FENCE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
COMMAND = re.compile(r"^(?:.*\\\n)*.*", re.MULTILINE)
"""A line of shell, with the lines that continue it."""


@dataclass
class Example:
    name: str
    """Its file and line in the release, as in `docs/gis.md:12`."""
    language: str
    code: str
    earlier: list["Example"] = field(default_factory=list)
    """The examples whose variables or files it may use."""

    # examples.toml sets and explains the rest.
    folder: str = "."
    before: str = ""
    after: str = ""
    keep: str = ".+"
    tied_files: list[str] = field(default_factory=list)
    cargo: str = "--workspace --lib --examples"


def replaced(code: str, replacements: dict[str, str]) -> str:
    for old, new in replacements.items():
        if old not in code:
            raise ValueError(f"there is no {old!r} to replace in:\n{code}")
        code = code.replace(old, new)
    return code


def blocks(text: str) -> Iterator[tuple[int, str, str]]:
    """The first line's number, the tag and the code of each fenced block."""
    for block in FENCE.finditer(text):
        yield text.count("\n", 0, block.start(2)) + 1, block[1], block[2]


def in_shell_block(page: str, first_line: int, code: str) -> Iterator[Example]:
    """Each command that runs `ignatius`. The others build, install or benchmark."""
    earlier: list[Example] = []
    for command in COMMAND.finditer(code):
        if re.search(r"(^|^\$ |\| |^exec )ignatius ", command[0]):
            line = first_line + code.count("\n", 0, command.start())
            example = Example(f"{page}:{line}", "shell", command[0].removeprefix("$ "), earlier)
            earlier = [*earlier, example]
            yield example


def in_page(page: str, text: str) -> Iterator[Example]:
    """A page's Python prompts are one session, as is its JavaScript from each import on."""
    sessions: dict[str, list[Example]] = {"python": [], "js": []}
    for line, tag, code in blocks(text):
        language = "shell" if code.startswith("$ ") else LANGUAGES.get(tag)
        if language == "shell":
            yield from in_shell_block(page, line, code)
        elif language:
            example = Example(f"{page}:{line}", language, code)
            if code.startswith(">>>") or language == "js":
                example.earlier = [] if code.startswith("import") else sessions[language]
                sessions[language] = [*example.earlier, example]
            yield example


def in_rust_source(path: str, text: str) -> Iterator[Example]:
    docs = "\n".join(
        re.sub(r"^ *//[/!] ?", "", line) if re.match(r" *//[/!]", line) else ""
        for line in text.split("\n")
    )
    for line, tag, code in blocks(docs):
        if not tag:
            # Rustdoc hides the lines that start with `# `, but runs them.
            yield Example(f"{path}:{line}", "rust", re.sub(r"(?m)^# ", "", code))


def find_examples(release: Path) -> list[Example]:
    """`release` is a folder with the release's files."""

    def files(*patterns: str) -> Iterator[tuple[str, str]]:
        for path in sorted(path for pattern in patterns for path in release.glob(pattern)):
            yield str(path.relative_to(release)), path.read_text()

    examples: list[Example] = []
    for page, text in files("README.md", "docs/*.md", "crates/ignatius-wasm/README.md"):
        examples += in_page(page, text)
    for path, text in files("crates/ignatius/src/**/*.rs", "crates/ignatius-formats/src/**/*.rs"):
        examples += in_rust_source(path, text)
    for path, text in files("crates/ignatius/examples/*.rs", "examples/*.py"):
        if "ignatius::" in text or "import ignatius" in text:
            examples.append(Example(path, "rust" if path.endswith(".rs") else "python", text))

    for pattern, note in NOTES.items():
        matches = [each for each in examples if re.search(pattern, f"{each.name} {each.code}")]
        if not matches:
            raise ValueError(f"examples.toml: no example matches {pattern!r}")
        for example in matches:
            example.code = replaced(example.code, note.get("replace", {}))
            vars(example).update({key: value for key, value in note.items() if key != "replace"})
    return examples
