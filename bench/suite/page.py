"""The performance page, whose generated blocks lie between marker comments."""

import re
from pathlib import Path

from .tables import Lead, span, table


def write_whole(path: Path, text: str) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(path.name + ".part")
    draft.write_text(text, "utf-8", newline="\n")
    draft.replace(path)


class Page:
    """Every change reads the file afresh, so its prose can be edited during a run."""

    def __init__(self, path: Path) -> None:
        self.path = path

    def _find(self, name: str) -> re.Match[str]:
        pattern = f"<!-- begin {name} -->\n(.*?)<!-- end {name} -->"
        found = re.search(pattern, self.path.read_text("utf-8"), re.DOTALL)
        if not found:
            raise SystemExit(f"{self.path} lacks <!-- begin {name} --> or <!-- end {name} -->")
        return found

    def get(self, name: str) -> str:
        return self._find(name)[1].strip()

    def put(self, name: str, block: str) -> None:
        found = self._find(name)
        before, after = found.string[: found.start(1)], found.string[found.end(1) :]
        write_whole(self.path, f"{before}\n{block.strip()}\n\n{after}")

    def put_leads(self, section: str, leads: list[Lead], order: list[str]) -> None:
        """Replace one section's rows in the table of leads, and keep the others."""
        lines = self.get("leads").splitlines()[2:]
        old = [[cell.strip() for cell in line.strip("|").split("|")] for line in lines]
        new = [[job, peer, span(ratios), section] for job, peer, ratios in leads]
        rows = [r for name in order for r in (new if name == section else old) if r[-1] == name]
        self.put("leads", table(["Job", "Against", "Lead", "Section"], rows, 4))
