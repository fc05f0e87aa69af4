"""The chart: a small bar chart for each family, each with its own linear scale from zero."""

from html import escape

from .tables import TITLES, figure

COLUMNS = 2
PANEL_WIDTH, LABEL_WIDTH, LONGEST_BAR = 400, 104, 200
LINE, MARGIN, TOP = 20, 16, 62
OURS, PEER, INK, QUIET = "#c2410c", "#a8b0ba", "#1f2328", "#59636e"


def text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>'


def panel(left: int, top: int, family: str, times: dict[str, float]) -> list[str]:
    parts = [text(left, top + 14, family, 'font-weight="600"')]
    for place, solver in enumerate(sorted(times, key=times.__getitem__), 1):
        x, y, seconds = left + LABEL_WIDTH, top + place * LINE, times[solver]
        width = max(1, LONGEST_BAR * seconds / max(times.values()))
        ours = solver == "ignatius"
        fill = OURS if ours else PEER
        style = f'fill="{OURS}" font-weight="600"' if ours else f'fill="{QUIET}"'
        parts += [
            text(x - 8, y + 14, TITLES.get(solver, solver), f'text-anchor="end" {style}'),
            f'<rect x="{x}" y="{y + 3}" width="{width:.1f}" height="14" fill="{fill}"/>',
            text(x + width + 6, y + 14, f"{figure(seconds * 1e3)} ms", style),
        ]
    return parts


def draw(families: dict[str, dict[str, float]], side: int) -> str:
    """An SVG of each solver's seconds a route."""
    title = f"A route across {side:,} x {side:,} cells, from Python"
    note = "The whole call, on one thread. Shorter is faster; each family has its own scale."
    pitch = (max(map(len, families.values())) + 2) * LINE - 6
    width = COLUMNS * PANEL_WIDTH
    height = TOP + -(-len(families) // COLUMNS) * pitch
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" '
        f'font-family="system-ui, sans-serif" font-size="13" fill="{INK}">',
        f"<title>{title}</title>",
        f'<rect width="{width}" height="{height}" rx="6" fill="#fff"/>',
        text(MARGIN, 28, title, 'font-size="17" font-weight="600"'),
        text(MARGIN, 48, note, f'fill="{QUIET}"'),
    ]
    for index, (family, times) in enumerate(families.items()):
        row, column = divmod(index, COLUMNS)
        parts += panel(MARGIN + column * PANEL_WIDTH, TOP + row * pitch, family, times)
    return "\n".join([*parts, "</svg>\n"])
