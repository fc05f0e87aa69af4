"""Run Ignatius and its peers, check every answer, and write docs/performance.md and its chart.

It builds the Rust programs, and installs the Python packages into an environment of its own.
Name some sections to run only those; the others keep their tables.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path

from suite.page import Page, write_whole
from suite.sections import SECTIONS
from suite.tools import BENCH, ROOT, MissingInput, Tools, hardware


def folder(text: str) -> Path:
    if not Path(text).is_dir():
        raise argparse.ArgumentTypeError(f"{text} is not a folder")
    return Path(text).resolve()


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sections", nargs="*", metavar="SECTION", help=", ".join(SECTIONS))
    for name, holds in ("data", "movingai/ and rasters/"), ("reference", "heap.cpp"):
        variable = f"IGNATIUS_{name.upper()}"
        parser.add_argument(
            f"--{name}",
            type=folder,
            default=os.environ.get(variable) or None,
            help=f"the folder that holds {holds} (default: ${variable})",
        )
    parser.add_argument(
        "--venv", type=Path, default=BENCH / ".venv", help="the environment to install into"
    )
    parser.add_argument(
        "--smoke", action="store_true", help="use tiny sizes, and write to bench/target/smoke"
    )
    parser.add_argument(
        "--passes", type=int, default=1, help="run everything this often, and keep the best times"
    )
    args = parser.parse_args()
    if args.passes < 1:
        parser.error("--passes must be at least 1")
    for name in args.sections:
        if name not in SECTIONS:
            parser.error(f"no section {name}; there are {', '.join(SECTIONS)}")
    return args


def main() -> None:
    args = arguments()
    tools = Tools(args.venv.resolve(), args.data, args.reference, args.smoke)
    page = Page(ROOT / "docs" / "performance.md")
    if args.smoke:
        copy = BENCH / "target" / "smoke" / page.path.name
        write_whole(copy, page.path.read_text("utf-8"))
        page = Page(copy)
    machine = hardware(args.passes)
    if args.sections and page.get("hardware") not in ("", machine):
        print("The other sections were measured on another setup; run them too.", file=sys.stderr)

    failed = []
    for name in (args.sections or [*SECTIONS]) * args.passes:
        print(f"## {name}\n", flush=True)
        start = time.monotonic()
        try:
            report = SECTIONS[name](tools)
        except MissingInput as reason:
            print(f"Skipped: {reason}.\n")
            failed += [name] if args.sections else []
            continue
        except (subprocess.CalledProcessError, OSError) as error:
            print(f"Failed: {error}\n", file=sys.stderr)
            failed.append(name)
            continue
        text = "\n\n".join(block.strip() for block in report.blocks)
        page.put("hardware", machine)
        if text:
            page.put(name, text)
        page.put_leads(name, report.leads, [*SECTIONS])
        if report.chart:
            write_whole(page.path.parent / "images" / "speed.svg", report.chart)
        print(f"{text}\n\nTook {time.monotonic() - start:.0f} s.\n")
    print(f"{page.get('leads')}\n\nSee {page.path}")
    if failed:
        names = ", ".join(dict.fromkeys(failed))
        sys.exit(f"These sections did not run, and keep their old tables: {names}")


if __name__ == "__main__":
    main()
