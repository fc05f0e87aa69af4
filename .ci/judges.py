"""Try `stress` on a package's submissions, and the package's validators against ours.

Usage: judges.py IGNATIUS LEGACY_PACKAGE, from a scratch folder.
"""

import random
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

IGNATIUS, PACKAGE = sys.argv[1], Path(sys.argv[2])
VERDICTS = {
    "accepted": "passed",
    "wrong_answer": "wrong answer",
    "run_time_error": "crash",
    "time_limit_exceeded": "time-out",
}
NEEDS_A_LARGE_MAZE = {"short_array", "queues_again_on_tie", "tries_every_path"}


def run(*command: str | Path, stdin: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(command, input=stdin, capture_output=True, check=False)


def stress(submission: Path) -> None:
    saved = Path(f"{submission.stem}.in")
    is_large = submission.stem in NEEDS_A_LARGE_MAZE
    options = ["--runs=20", f"--shrink-time={1 if is_large else 60}", f"--save={saved}"]
    options.append("--memory-limit=256")  # The package's verdicts hold under its own limit.
    result = run(IGNATIUS, "stress", *options, "--", sys.executable, "-S", submission)
    verdict = VERDICTS[submission.parent.name]
    assert result.stdout.decode().splitlines()[-1].startswith(f"{verdict}: "), result
    assert result.returncode == (verdict != "passed"), result
    if verdict != "passed":
        assert run(IGNATIUS, "validate", saved).returncode == 0
        cells = sum(len(row) for row in saved.read_text().splitlines() if " " not in row)
        print(f"{submission.stem}: {verdict} on {cells} cells")
        assert is_large or cells <= 20


def spoilt(text: bytes) -> Iterator[bytes]:
    yield from (
        text,
        text.swapcase(),
        text.replace(b"\n", b" \r\n"),
        text.replace(b" ", b"\n"),
    )
    dice = random.Random(1026)
    for _ in range(150):
        at, byte = dice.randrange(len(text)), bytes([dice.choice(b"0129.Xx- \n\r\0")])
        yield text[:at] + byte * dice.randrange(2) + text[at + dice.randrange(2) :]


def compare_validators() -> None:
    for source in PACKAGE.glob("*_validators/*/*.cpp"):
        flags = ["-std=c++11", "-Wall", "-Wextra", "-Werror"]
        subprocess.run(["g++", *flags, "-o", source.stem, source], check=True)
    mazes = PACKAGE / "data/sample/2.in"
    for text in spoilt(mazes.read_bytes()):
        ours = run(IGNATIUS, "validate", "--judge=kattis", stdin=text)
        assert run("./validate", stdin=text).returncode == ours.returncode, text
    answer = mazes.with_suffix(".ans")
    for text in spoilt(answer.read_bytes()):
        for flags in ([], ["case_sensitive", "space_change_sensitive"]):
            args = [str(mazes), str(answer), ".", *flags]
            ours = run(IGNATIUS, "check", "--judge=kattis", *args, stdin=text)
            assert run("./check", *args, stdin=text).returncode == ours.returncode, text


submissions = sorted(PACKAGE.glob("submissions/*/*.py"))
assert {path.parent.name for path in submissions} == set(VERDICTS)
for path in submissions:
    stress(path)
compare_validators()
