"""`ignatius show` in a real browser and on a real terminal. `.ci/show.sh` runs this."""

import fcntl
import os
import pty
import re
import select
import shutil
import signal
import struct
import subprocess
import termios
from contextlib import contextmanager

import pyte
import pytest
from playwright.sync_api import expect, sync_playwright

IGNATIUS = os.path.abspath(os.environ["IGNATIUS"])
MAZES = "3 4\n.1X.\n..2.\nX9X1\n2 2\n.X\nX.\n1 3\n2..\n"
CURRENT = "#itinerary [aria-current=true]"
BLUE = [0x17, 0x5C, 0xE0, 255]


def ignatius(*args, stdin=None):
    command = [IGNATIUS, *map(str, args)]
    return subprocess.check_output(command, input=stdin, text=True)


@pytest.fixture(scope="module")
def browser():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def show(browser, tmp_path):
    """Opens what `show` draws. The test fails on any console message or request."""
    pages, faults = [], []

    def open_page(text, *flags, name="mazes.txt", output="out.html", **options):
        (tmp_path / name).write_text(text)
        ignatius("show", tmp_path / name, *flags, "-o", tmp_path / output)
        url = (tmp_path / output).as_uri()
        page = browser.new_page(offline=True, **options)
        pages.append(page)
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda sent: sent.url == url or faults.append(sent.url))
        page.goto(url)
        return page

    yield open_page
    for page in pages:
        page.close()
    assert faults == []


def point(page, shape, row, col):
    """Where a cell's centre is on the screen."""
    box = page.locator(".room canvas").first.bounding_box()
    return (
        box["x"] + (col + 0.5) / shape[1] * box["width"],
        box["y"] + (row + 0.5) / shape[0] * box["height"],
    )


def pixel(page, layer, x, y):
    """What a layer (0 ground, 2 trail, 3 marks) has at a point of the screen."""
    return (
        page.locator(".room canvas")
        .nth(layer)
        .evaluate(
            """(canvas, [x, y]) => {
            const box = canvas.getBoundingClientRect();
            const copy = new OffscreenCanvas(1, 1).getContext("2d");
            copy.drawImage(canvas, -Math.floor((x - box.x) / box.width * canvas.width),
                -Math.floor((y - box.y) / box.height * canvas.height));
            return [...copy.getImageData(0, 0, 1, 1).data];
        }""",
            [x, y],
        )
    )


def assert_at(page, shape, lines, second):
    """The clock, the highlighted line and the painted hero agree with `solve`."""
    expect(page.locator("#clock")).to_have_text(f"second {second} of {len(lines) - 2}")
    expect(page.locator(CURRENT)).to_have_text(lines[second])
    expect(page.locator(CURRENT)).to_be_in_viewport()
    row, col = map(int, re.findall(r"\((\d+),(\d+)\)", lines[second])[-1])
    x, y = point(page, shape, row, col)
    chin = 5 if shape[0] > 50 else 18
    assert pixel(page, 3, x, y + chin) == BLUE


def test_hexagons_links_and_wrapped_edges_are_replayed(show, tmp_path):
    (tmp_path / "links.csv").write_text("0,7,3,2,1\n")
    rules = ["--moves", "hex-odd-r", "--wrap", "cols", "--links", tmp_path / "links.csv"]
    page = show("1,1,1,1,1,1,1,1\n" * 5, *rules, "--to", "4,3", name="hex.csv")
    page.keyboard.press("End")
    expect(page.locator("#itinerary")).to_contain_text("(0,7)->(3,2) cost 2")
    box = page.locator(".room canvas").first.bounding_box()

    def at(across, down):
        unit = box["width"] / 8.5
        return box["x"] + across * unit, box["y"] + (down * 3**0.5 / 2 + 3**-0.5) * unit

    # An odd row starts half a cell in. The trail runs to both edges, and not between them.
    assert [pixel(page, 0, *at(across, 1))[3] for across in (0.25, 0.75)] == [0, 255]
    assert [pixel(page, 2, *at(across, 0)) == BLUE for across in (0.2, 4, 7.8)] == [1, 0, 1]


def test_steps_and_scrubs_by_mouse_and_keyboard(show):
    page, shape = show(MAZES), (3, 4)
    lines = ignatius("solve", stdin=MAZES).splitlines()[:10]
    page.locator("#walk").fill("1")
    for second in range(2, 9):
        page.click("#next") if second % 2 else page.keyboard.press("ArrowRight")
        assert_at(page, shape, lines, second)
    assert pixel(page, 2, *point(page, shape, 1, 3)) == BLUE
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert_at(page, shape, lines, 6)

    box = page.locator("#walk").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    assert_at(page, shape, lines, 4)
    assert pixel(page, 2, *point(page, shape, 1, 3))[3] == 0

    page.get_by_text(lines[2]).click()
    assert_at(page, shape, lines, 2)
    page.keyboard.press("End")
    assert_at(page, shape, lines, 8)
    page.keyboard.press("Home")
    expect(page.locator(CURRENT)).to_have_count(0)


def test_the_frontier_spreads_in_order_of_cost(show):
    page = show(MAZES)
    waves = {0: [(0, 0)], 1: [(1, 0)], 2: [(0, 1), (1, 1)], 5: [(1, 2)], 6: [(1, 3)]}
    cells = [(row, col) for row in range(3) for col in range(4)]
    frontier = pixel(page, 0, *point(page, (3, 4), 0, 0))
    for cost, wave in waves.items():
        expect(page.locator("#reach")).to_have_text(f"within {cost} s")
        colours = {cell: pixel(page, 0, *point(page, (3, 4), *cell)) for cell in cells}
        assert [cell for cell in cells if colours[cell] == frontier] == wave
        page.keyboard.press("ArrowRight")


def test_plays_and_pauses(show):
    page = show(MAZES)
    page.clock.install(time=0)
    page.clock.pause_at(60)
    page.keyboard.press("Space")
    page.clock.run_for(3000)
    page.click("#play")
    clock = page.inner_text("#clock")
    assert re.fullmatch("second [2-5] of 8", clock)
    page.clock.run_for(3000)
    assert page.inner_text("#clock") == clock
    page.click("#play")
    page.clock.run_for(3000)
    assert page.inner_text("#clock") == "second 8 of 8"
    assert page.inner_text("#play") == "Play"


def test_hover_and_picker(show):
    page = show(MAZES)
    for cell, words in [
        ((1, 2), ["(1,2)", "Cost: 3 s", "Arrival: 5 s"]),
        ((2, 0), ["(2,0)", "Trap"]),
    ]:
        page.mouse.move(*point(page, (3, 4), *cell))
        assert all(word in page.inner_text("#tip") for word in words)

    page.select_option("#picker", index=1)
    page.click("#last")
    assert page.inner_text("#clock") == "no route"
    page.mouse.move(*point(page, (2, 2), 1, 1))
    assert "Cannot be reached" in page.inner_text("#tip")

    page.select_option("#picker", label="Case 3: 1 x 3, 4 seconds")
    page.locator("#walk").fill("2")
    expect(page.locator(CURRENT)).to_have_text("2s:FIGHT AT (0,0)")


def test_other_grids_keep_every_digit(show):
    page = show("1,9007199254740993\n-1,2\n", name="weights.csv")
    page.click("#last")
    expect(page.locator(CURRENT)).to_have_text("(0,1)->(1,1) cost 9007199254740995")


def test_a_large_grid_names_the_cell_that_it_describes(show):
    page = show(("2" * 1300 + "\n") * 700, name="large.txt")
    page.mouse.move(*point(page, (700, 1300), 351, 652))
    row, col, weight, arrival = map(int, re.findall(r"\d+", page.inner_text("#tip")))
    assert abs(row - 351) <= 4 and abs(col - 652) <= 4
    assert (weight, arrival) == (2, 2 * (row + col))


def test_a_wrong_answer(show, tmp_path):
    answer = tmp_path / "answer.txt"
    answer.write_text(ignatius("solve", stdin=MAZES).replace("->(1,1)", "->(2,0)"))
    page = show(MAZES, "--check", answer)
    page.click("#last")
    assert "a trap" in page.inner_text("#summary")
    captions = page.locator("figcaption").all_inner_texts()
    assert captions == ["1s:(0,0)->(1,0)", "8s:FIGHT AT (2,3)"]
    assert pixel(page, 3, *point(page, (3, 4), 2, 0)) == [255] * 4


def test_the_longest_route_costs_little_a_step(show):
    snake = ignatius("generate", "snake", "--rows", 100, "--cols", 100)
    page, lines = show(snake), ignatius("solve", stdin=snake).splitlines()
    assert len(lines) == 49_502
    for second in [49_500, 7, 31_234]:
        page.locator("#walk").fill(str(second))
        assert_at(page, (100, 100), lines, second)
    page.evaluate("""() => {
        window.calls = 0;
        for (const name of ["lineTo", "arc", "putImageData"]) {
            const draw = CanvasRenderingContext2D.prototype[name];
            CanvasRenderingContext2D.prototype[name] = function (...args) {
                window.calls += name === "putImageData" ? 1000 : 1;
                draw.apply(this, args);
            };
        }
    }""")
    page.keyboard.press("ArrowRight")
    assert_at(page, (100, 100), lines, 31_235)
    assert 0 < page.evaluate("calls") < 100
    assert page.locator("body *").count() < 150

    page.locator("#itinerary").evaluate("box => box.scrollTo(0, box.scrollHeight)")
    expect(page.locator(".lines div").last).to_have_text(lines[49_500])


def test_a_phone(show):
    size = {"width": 320, "height": 640}
    page = show(MAZES, "--title", "x" * 90, viewport=size, has_touch=True)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.locator(".room canvas").first.bounding_box()["width"] > 250
    page.touchscreen.tap(*point(page, (3, 4), 1, 3))
    expect(page.locator("#tip")).to_contain_text("Arrival: 6 s")
    expect(page.locator("#tip")).to_be_in_viewport(ratio=1)
    page.tap("#last")
    assert page.inner_text("#clock") == "second 8 of 8"


@pytest.mark.parametrize("output", ["out.html", "out.svg"])
def test_names_stay_text(show, output):
    # A name cannot hold a slash, so --title supplies the closing tag.
    name = "<script><img src=x>&amp;\"'.txt"
    page = show("1 1\n.\n", name=name, output=output)
    assert page.title() == name
    title = "</script><script>console.log(1)</script><!-- & ]]>"
    page = show("1 1\n.\n", "--title", title, output=output)
    assert page.title() == title
    assert page.locator("h1, text").first.text_content().startswith("</script>")


class Terminal:
    """A pseudo-terminal, and the screen that its output makes."""

    def __init__(self, columns, rows):
        self.master, self.slave = pty.openpty()
        size = struct.pack("4H", rows, columns, 0, 0)
        fcntl.ioctl(self.slave, termios.TIOCSWINSZ, size)
        self.screen = pyte.Screen(columns, rows)
        self.stream, self.output = pyte.ByteStream(self.screen), b""

    def read_until(self, is_done):
        while not is_done():
            assert select.select([self.master], [], [], 20)[0], self.screen.display
            chunk = os.read(self.master, 1 << 16)
            self.output += chunk
            self.stream.feed(chunk)

    def wait_for(self, text):
        self.read_until(lambda: text in "\n".join(self.screen.display))


@contextmanager
def playing(maze, columns=60, rows=16):
    terminal = Terminal(columns, rows)
    before = termios.tcgetattr(terminal.slave)
    with subprocess.Popen(
        [IGNATIUS, "show", "--play"],
        stdin=subprocess.PIPE,
        stdout=terminal.slave,
        env={"TERM": "xterm-256color"},
        start_new_session=True,
        preexec_fn=lambda: fcntl.ioctl(1, termios.TIOCSCTTY, 0),  # noqa: PLW1509
    ) as process:
        try:
            process.stdin.write(maze.encode())
            process.stdin.close()
            terminal.wait_for("q: quit")
            yield terminal, process
            terminal.read_until(lambda: b"\x1b[?1049l" in terminal.output)
            assert not terminal.screen.cursor.hidden
            assert termios.tcgetattr(terminal.slave) == before
        finally:
            process.kill()


def test_play_walks_to_the_end():
    with playing("1 3\n.1.\n") as (terminal, process):
        terminal.wait_for("Fights: 1s at (0,1).")
        assert b"2s:FIGHT AT (0,1)" in terminal.output
        assert process.wait(20) == 0


@pytest.mark.parametrize("number", [None, signal.SIGINT, signal.SIGTERM])
def test_play_restores_the_terminal(number):
    with playing(ignatius("generate", "open", "--rows", 100, "--cols", 100)) as running:
        terminal, process = running
        # The window has scrolled with the hero, who is far below its height by now.
        os.write(terminal.master, b"\x1b[C" * 60)
        terminal.read_until(lambda: re.search(rb"->\([6-9]\d,0\)", terminal.output))
        terminal.wait_for("@")
        if number:
            process.send_signal(number)
        else:
            os.write(terminal.master, b"\x03")
        terminal.read_until(lambda: b"\x1b[?1049l" in terminal.output)
        assert process.wait(20) == 128 + (number or signal.SIGINT)
