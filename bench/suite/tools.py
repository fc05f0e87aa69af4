"""Builds, installs and runs what the sections need, each at most once."""

import os
import platform
import re
import subprocess
import sys
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path

from .tables import Results, parse

BENCH = Path(__file__).resolve().parents[1]
ROOT = BENCH.parent


class MissingInput(Exception):
    """A section needs files that are not part of the project."""


def output(*command: str | Path) -> str:
    """Run a command in bench/, and return what it prints. Its errors pass through."""
    return subprocess.check_output(
        [*map(str, command)], cwd=BENCH, encoding="utf-8", env=os.environ | {"PYTHONUTF8": "1"}
    )


def build(folder: Path, package: str, binary: str) -> Path:
    target = folder / "target"
    place = ["--manifest-path", str(folder / "Cargo.toml"), "--target-dir", str(target)]
    output("cargo", "build", "--quiet", "--release", "--package", package, *place)
    return target / "release" / binary


@dataclass
class Tools:
    venv: Path
    data_folder: Path | None
    reference_folder: Path | None
    # Tiny sizes, which test the benchmark and measure nothing.
    smoke: bool
    # For each command, each solver's best times in the passes so far.
    best: dict[tuple[str | Path, ...], Results] = field(default_factory=dict)

    @property
    def data(self) -> Path:
        if self.data_folder is None:
            raise MissingInput("it needs --data")
        return self.data_folder

    @cached_property
    def bench(self) -> Path:
        return build(BENCH, "ignatius-bench", "ignatius-bench")

    @cached_property
    def ignatius(self) -> Path:
        if self.smoke and "IGNATIUS" in os.environ:
            return Path(os.environ["IGNATIUS"]).resolve()
        return build(ROOT, "ignatius-cli", "ignatius")

    @cached_property
    def python(self) -> Path:
        python = self.venv / "bin" / "python"
        if not python.exists():
            output(sys.executable, "-m", "venv", self.venv)
        pip = [str(python), "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
        output(*pip, "--requirement", "requirements.txt")
        if self.smoke and "IGNATIUS_WHEEL" in os.environ:
            output(*pip, "--no-deps", os.environ["IGNATIUS_WHEEL"])
        else:
            output(*pip, "--force-reinstall", "--no-deps", ROOT)
        return python

    @cached_property
    def contest_solution(self) -> Path | None:
        if self.reference_folder is None:
            return None
        binary = BENCH / "target" / "contest-heap"
        binary.parent.mkdir(exist_ok=True)
        output("g++", "-O2", "-w", "-o", binary, self.reference_folder / "heap.cpp")
        return binary

    def rust(self, section: str, *options: str | Path) -> Results:
        return self.best_so_far(self.bench, section, "--tsv", *options)

    def measure(self, section: str, *options: str | Path) -> Results:
        runner = ["-m", "suite.measure", section, "--bench", str(self.bench)]
        return self.best_so_far(self.python, *runner, *options)

    def best_so_far(self, *command: str | Path) -> Results:
        best = self.best.setdefault(command, {})
        for key, times in parse(output(*command)).items():
            known = best.get(key, {})
            best[key] = {name: min(time, known.get(name, time)) for name, time in times.items()}
        return dict(best)


def processor() -> str:
    if sys.platform == "darwin":
        return output("sysctl", "-n", "machdep.cpu.brand_string").strip()
    info = Path("/proc/cpuinfo")
    text = info.read_text() if info.exists() else ""
    name = re.search(r"model name\s*: (.*)", text)
    vectors = [title for flag, title in VECTORS.items() if flag in text.split()]
    return ", ".join([name[1].strip() if name else platform.machine(), *vectors[:1]])


VECTORS = {"avx512bw": "AVX-512", "avx2": "AVX2", "sse4_2": "SSE4.2", "asimd": "NEON"}


def hardware(passes: int) -> str:
    """The machine, the compilers, the peers' versions and the number of passes."""
    memory = os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") / 2**30
    rust = output("rustc", "--version").split()[1]
    pins = re.findall(r"(.*)==(.*)", (BENCH / "requirements.txt").read_text())
    lock = (BENCH / "Cargo.lock").read_text()
    crates = re.findall(r'name = "(\w*pathfinding)"\nversion = "(.*)"', lock)
    peers = ", ".join(f"{name} {version}" for name, version in pins + crates)
    return (
        f"{processor()}; {os.cpu_count()} logical cores; {memory:.0f} GiB; {platform.system()} "
        f"{platform.machine()}. Rust {rust} with the default release profile; "
        f"Python {platform.python_version()}.\nPeers: {peers}. Passes: {passes}."
    )
