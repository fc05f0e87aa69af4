"""Wrote stored.json, with the playground of commit 159b912 built. Never run it with another."""

import json
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright
from stored_facts import page_facts
from test_playground import PAGE, drag, output, paste, started

# It has every kind of cell, a run of more than nine, and a corner that a diagonal may cut.
MAZE = "5 7\n1.X2345\n.X.6789\n..X....\n.......\nXX.3X.2\n"
MOVES = ["4", "8", "8-clear", "16", "hex"]
OTHERS = "2 2\n.X\nX.\n1 1\n.\n"


def set_up(page, moves):
    page.select_option("#moves", moves)
    drag(page, (5, 7), (0, 0), (0, 1))
    drag(page, (5, 7), (4, 6), (2, 5))


def storage(page):
    return page.evaluate("({localStorage: {...localStorage}, sessionStorage: {...sessionStorage}})")


def main():
    stored = {"addresses": {}, "drawings": {}}
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))

        def opened(text):
            page = browser.new_page()
            page.goto(PAGE.as_uri())
            paste(started(page), text)
            return page

        def store_address(name, page):
            fragment = output(page, "#share").partition("#")[2]
            stored["addresses"][name] = {"fragment": fragment, "facts": page_facts(page)}

        def store_drawings(name, page):
            stored["drawings"][name] = storage(page) | {"facts": page_facts(page)}

        page = opened(MAZE)
        store_address("as posed", page)
        store_drawings("one case", page)
        for moves in MOVES:
            page = opened(MAZE)
            set_up(page, moves)
            store_address(f"moves {moves}", page)

        page = opened(MAZE * len(MOVES) + OTHERS)
        for index, moves in enumerate(MOVES):
            page.select_option("#picker", index=index)
            set_up(page, moves)
        page.select_option("#picker", index=2)
        store_drawings("several cases", page)
    Path(__file__).with_name("stored.json").write_text(json.dumps(stored, indent=1) + "\n")


if __name__ == "__main__":
    main()
