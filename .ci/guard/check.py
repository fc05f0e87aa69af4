"""Holds builds to the examples in the release's docs, and `generate` to the release's bytes.

It tests the command at IGNATIUS, the npm package in the folder IGNATIUS_NPM, the Python package
that this Python imports (PYTHONPATH must be absolute), and this checkout's Rust crates.
"""

import argparse
import hashlib
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import tomllib
from examples import Example, find_examples, replaced
from programs import ROOT, run
from results import Result, differences

HERE = Path(__file__).parent
RESULTS = HERE / "results.json"
UPGRADES = tomllib.loads((HERE / "upgrades.toml").read_text())


def unpack_release(folder: Path) -> None:
    commit = (HERE / "release").read_text().strip()
    archive = subprocess.run(["git", "archive", commit], cwd=ROOT, stdout=subprocess.PIPE)
    if archive.returncode:
        sys.exit("the release is not in this clone's history; try git fetch --unshallow")
    subprocess.run(["tar", "-x", "-C", folder], input=archive.stdout, check=True)


def generate_faults() -> Iterator[str]:
    for line in (HERE / "generate.txt").read_text().splitlines():
        digest, *arguments = line.split()
        mazes = subprocess.check_output([os.environ["IGNATIUS"], "generate", *arguments])
        if hashlib.sha256(mazes).hexdigest() != digest:
            yield f"generate {' '.join(arguments)} no longer gives the release's bytes"


def upgraded(example: Example) -> str:
    return replaced(example.code, UPGRADES.get(example.name, {}).get("restore", {}))


def is_new_in_changelog(words: str, release: Path) -> bool:
    """Lines may break anywhere."""
    today, then = ((folder / "CHANGELOG.md").read_text() for folder in (ROOT, release))
    step, today, then = (" ".join(text.split()) for text in (words, today, then))
    return step in today and step not in then


def fault_of(example: Example, recorded: Result, release: Path) -> str | None:
    def changes(own_code: str) -> str:
        """Earlier examples of its session always run upgraded."""
        found, printed = run(example, lambda e: own_code if e is example else upgraded(e), release)
        lines = list(differences(found, recorded))
        return "\n".join([*lines, own_code.rstrip(), printed[-2000:]]) if lines else ""

    change, upgrade = changes(example.code), UPGRADES.get(example.name)
    if upgrade is None:
        return f"has changed, and upgrades.toml has no step for it.\n{change}" if change else None
    if not change:
        return "is in upgrades.toml, but has not changed."
    if not is_new_in_changelog(upgrade["step"], release):
        return f"needs this new upgrade step in CHANGELOG.md: {upgrade['step']}"
    if "restore" in upgrade and (change := changes(upgraded(example))):
        return f"is not restored by its upgrade step.\n{change}"
    return None


def record(examples: list[Example], release: Path, recorded: dict[str, Result]) -> None:
    for example in examples:
        recorded[example.name], printed = run(example, lambda each: each.code, release)
        if recorded[example.name]["exit code"] != [0]:
            print(f"{example.name} ends with an error. Is that its result?\n{printed[-2000:]}")
    lines = [f"{json.dumps(name)}: {json.dumps(recorded[name])}" for name in sorted(recorded)]
    RESULTS.write_text("{\n" + ",\n".join(lines) + "\n}\n")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "only", nargs="?", default="", help="a regular expression, such as 'shell|js' or gis.md"
    )
    parser.add_argument("--record", action="store_true", help="with the release's own builds")
    arguments = parser.parse_args()
    if Path(os.environ.get("IGNATIUS", "")).name != "ignatius":
        parser.error("set IGNATIUS to the command, whose file must be called `ignatius`")
    recorded: dict[str, Result] = json.loads(RESULTS.read_text())

    with tempfile.TemporaryDirectory() as scratch, ThreadPoolExecutor(2) as pool:
        release = Path(scratch)
        unpack_release(release)
        every = find_examples(release)
        chosen = [
            each
            for each in every
            if re.fullmatch(arguments.only, each.language) or re.search(arguments.only, each.name)
        ]
        if not chosen:
            parser.error(f"no example's language or name matches {arguments.only!r}")
        if "IGNATIUS_NPM" not in os.environ and any(each.language == "js" for each in chosen):
            parser.error("set IGNATIUS_NPM to the folder of the built npm package")
        if arguments.record:
            record(chosen, release, recorded)
            return 0
        strays = (UPGRADES.keys() | recorded.keys()) - {each.name for each in every}
        faults = [f"{name} is not an example of the release." for name in strays]
        faults += generate_faults()
        verdicts = pool.map(lambda each: fault_of(each, recorded[each.name], release), chosen)
        faults += [f"{e.name} {fault}" for e, fault in zip(chosen, verdicts, strict=True) if fault]
    print(*faults, f"{len(chosen)} examples, {len(faults)} faults", sep="\n\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
