"""The playground in real browsers, against the command. `.ci/web.sh` builds it and runs this."""

import json
import random
import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from subprocess import run
from threading import Thread

import pytest
from browsers import (
    BLUE,
    CURRENT,
    GROUND,
    IGNATIUS,
    PHONES,
    TRAIL,
    ignatius,
    pixel,
    point,
    settle,
    touch,
)
from playwright.sync_api import expect
from selenium.webdriver import ActionChains

PAGE = Path(__file__).resolve().parents[2] / "web/dist/index.html"
MAZE = "3 4\n.1X.\n..2.\nX9X1\n"
MAZES = MAZE + "2 2\n.X\nX.\n1 3\n2..\n1 1\nX\n"
LINE, SHARED = "maze=1x3:oao&from=0,0&to=0,2&moves=4", "1 3\n.1.\n"
OPEN = "5 8\n" + "........\n" * 5


@pytest.fixture(scope="module")
def served():
    handler = partial(SimpleHTTPRequestHandler, directory=PAGE.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def started(page):
    expect(page.locator("#incomplete")).to_be_hidden(timeout=30_000)
    return page


@pytest.fixture
def play(visit):
    def open_page(text=None, url=None, **options):
        page = started(visit(url or PAGE.as_uri(), **options))
        if text:
            paste(page, text)
        return page

    return open_page


def paste(page, text):
    script = """text => {
        const clipboardData = new DataTransfer();
        clipboardData.setData("text", text);
        document.body.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }"""
    page.evaluate(script, text)


def choose(page, name, data):
    page.set_input_files("#file", {"name": name, "mimeType": "text/plain", "buffer": data})


def output(page, button="#copy"):
    """What one of the buttons for copying shows."""
    page.locator(button).dispatch_event("click")
    text = page.input_value("#output")
    page.keyboard.press("Escape")
    return text


def drag(page, shape, *cells):
    """A stroke so fast that the mouse reports only these cells."""
    page.mouse.move(*point(page, shape, *cells[0]))
    page.mouse.down()
    for cell in cells[1:]:
        page.mouse.move(*point(page, shape, *cell))
    page.mouse.up()


def test_painting_undo_and_redo(play):
    page, shape = play("3 4\n" + "....\n" * 3), (3, 4)
    states = [output(page)]
    for tool, cells, rows, summary in [
        ("Trap", [(1, 0), (1, 3)], ".... XXXX ....", "No route"),
        ("Monster", [(1, 2)], ".... XX3X ....", "8 seconds: 5 walking and 3 fighting."),
        ("Ground", [(1, 0)], ".... .X3X ....", "5 seconds, with no fight."),
        ("Trap", [(0, 1), (0, -1)], ".X.. .X3X ....", "5 seconds"),
    ]:
        page.get_by_role("button", name=tool, exact=True).click()
        drag(page, shape, *cells)
        expect(page.locator("#summary")).to_contain_text(summary)
        states.append(output(page))
        assert states[-1].split()[2:] == rows.split()
    for state in states[-2::-1]:
        page.keyboard.press("Control+z")
        assert output(page) == state
    page.click("#redo")
    page.keyboard.press("Control+Shift+Z")
    assert output(page) == states[2]
    drag(page, shape, (0, 3))
    expect(page.locator("#redo")).to_have_attribute("aria-disabled", "true")


def test_a_fast_stroke_has_no_gaps_and_shows_before_it_ends(play):
    page, shape = play("40 60\n" + ("." * 60 + "\n") * 40), (40, 60)
    page.select_option("#moves", "16")
    assert pixel(page, TRAIL, *point(page, shape, 1, 2))[3] > 0
    before = pixel(page, GROUND, *point(page, shape, 35, 55))
    page.mouse.move(*point(page, shape, 0, 47))
    page.mouse.down()
    page.mouse.move(*point(page, shape, 45, 3))
    expect(page.locator("#summary")).to_contain_text("No route")
    assert pixel(page, TRAIL, *point(page, shape, 1, 2))[3] == 0
    assert pixel(page, GROUND, *point(page, shape, 35, 55)) != before
    page.mouse.up()
    page.select_option("#moves", "8")
    expect(page.locator("#summary")).to_contain_text("No route")


def test_the_ends_are_dragged_but_not_onto_traps(play):
    page = play(MAZE)
    drag(page, (3, 4), (0, 0), (0, 1), (0, 2))
    drag(page, (3, 4), (2, 3), (0, 3))
    expect(page.locator("#summary")).to_have_text("7 seconds: 4 walking and 3 fighting.")
    assert pixel(page, TRAIL, *point(page, (3, 4), 1, 3)) == BLUE
    assert output(page) == MAZE
    assert output(page, "#copy-itinerary").splitlines()[2] == "1s:FIGHT AT (0,1)"


def test_a_click_paints_under_an_end_and_look_moves_nothing(play):
    page, shape = play(MAZE, has_touch=True), (3, 4)
    before = output(page, "#share")
    page.keyboard.press("l")
    drag(page, shape, (0, 0), (1, 0))
    page.keyboard.press("t")
    drag(page, shape, (0, 0))
    expect(page.locator("#message")).to_contain_text("A trap cannot go under an end")
    assert output(page, "#share") == before
    page.keyboard.press("4")
    drag(page, shape, (0, 0))
    page.keyboard.press("e")
    touch(page, [point(page, shape, 2, 3)])
    assert output(page) == "3 4\n41X.\n..2.\nX9X.\n"
    page.focus(".room")
    page.keyboard.press("Space")
    assert output(page) == "3 4\n.1X.\n..2.\nX9X.\n"


def test_a_finger_near_an_end_drags_it_and_a_tap_there_paints(play):
    maze, shape = "30 30\n" + ("." * 30 + "\n") * 30, (30, 30)
    page = play(maze, size=PHONES[1], has_touch=True)
    assert page.locator(".room canvas").first.bounding_box()["width"] == 30 * 11
    touch(page, [point(page, shape, 1, 1)], [point(page, shape, 5, 5)])
    assert output(page, "#share").endswith("30x30:o900&from=5,5&to=29,29&moves=4")
    x, y = point(page, shape, 5, 6)
    touch(page, [(x + 3, y)], [(x + 7, y)])
    assert output(page, "#share").endswith("30x30:o156xo743&from=5,5&to=29,29&moves=4")


def test_a_hint_gives_way_to_play_and_to_a_change(play):
    page = play()
    message = page.locator("#message-text")
    page.focus("#examples")
    page.keyboard.press("ArrowDown")
    expect(message).to_contain_text("Draw on the maze")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#play:focus")).to_have_text("Pause")
    expect(message).to_be_empty()
    expect(page.locator("figcaption")).to_be_visible()
    page.select_option("#examples", label="Locked in")
    expect(message).to_contain_text("Four moves find no way")
    page.click("#size")
    page.click("#clear")
    expect(message).to_be_empty()


def test_the_key_names_every_mark_and_the_numbers_grow_with_the_cells(play):
    page = play(MAZE)
    labels = set(page.locator("#legend li").all_inner_texts())
    assert {"Monster fought", "Not reached", "Seconds to get there"} <= labels
    font = page.locator(".room canvas").first.evaluate("canvas => canvas.getContext('2d').font")
    assert int(font.split("px")[0]) >= 28


@pytest.mark.parametrize("size", [(1280, 720), PHONES[0]])
def test_the_caret_is_under_the_fault_in_a_long_line(play, size):
    page = play("1 100\n" + "." * 90 + "?" + "." * 9, size=size)
    script = """lines => {
        const range = new Range(), text = lines.firstChild, at = text.data.indexOf("?");
        range.setStart(text, at);
        range.setEnd(text, at + 1);
        return range.getBoundingClientRect().toJSON();
    }"""
    fault, caret = page.locator("#problem samp").evaluate(script), page.locator("#problem b")
    expect(caret).to_be_in_viewport(ratio=0.99)
    assert caret.bounding_box()["x"] == pytest.approx(fault["x"], abs=1)
    assert 0 < caret.bounding_box()["y"] - fault["y"] < 25


def test_itineraries_are_those_of_solve(play):
    dungeons = ignatius("generate", "dungeon", "--rows", 12, "--cols", 17, "--cases", 25)
    text = dungeons + OPEN + MAZES
    page = play(text)
    assert output(page, "#copy-itinerary") == ignatius("solve", stdin=text)
    assert output(page) == text
    page.select_option("#picker", index=25)
    lines = page.locator(".lines div").all_text_contents()[1:]
    assert len(lines) > 8 and lines == ignatius("solve", stdin=OPEN).split("\n")[1 : len(lines) + 1]
    page.keyboard.press("End")
    expect(page.locator(CURRENT)).to_have_text(ignatius("solve", stdin=OPEN).splitlines()[-2])
    page.select_option("#picker", index=29)
    expect(page.locator("#summary")).to_have_text("No route: the start is on a trap.")


def test_files_as_people_save_them(play):
    page = play()
    windows = MAZES.replace("\n", "\r\n")
    for data in [
        windows.encode("utf-8-sig"),
        windows.encode("utf-16"),
        f"\ufeff{windows}".encode("utf-16-be"),
        MAZES.replace("\n", "\r").lower().encode(),
        f"Sample Input\n{MAZES.replace(chr(10), ' ' + chr(10) * 2)}0 0".encode(),
    ]:
        paste(page, OPEN)
        choose(page, "mazes.txt", data)
        expect(page.locator("#message")).to_contain_text("Opened 4 mazes")
        assert output(page) == MAZES
    expect(page.locator("#message")).to_contain_text("Sample Input")


def test_bad_input_has_the_commands_message_and_loses_nothing(play, tmp_path):
    page, name = play(MAZE), "<img src=x>.txt"
    for text in ["2 2\n..\n.?\n", MAZE + "2 9\n..<b>..</b>\n", "3 3\n...\n", "99999 99999\n"]:
        (tmp_path / name).write_text(text)
        done = run([IGNATIUS, "solve", name], cwd=tmp_path, capture_output=True, check=False)
        message = done.stderr.decode().removeprefix("error: ").rstrip()
        choose(page, name, text.encode())
        expect(page.locator("#problem")).to_have_js_property("textContent", message)
        page.keyboard.press("Escape")
        paste(page, text)
        assert page.text_content("#problem") == message.removeprefix(f"{name}: ")
        expect(page.locator("#input")).to_have_value(text)
        page.keyboard.press("Escape")
    page.click("#open")
    for text, message in [("", "there is no maze"), ("1 1001\n" + "." * 1001, "up to 1000 a side")]:
        page.fill("#input", text)
        page.click("#load")
        expect(page.locator("#problem")).to_contain_text(message)
    page.keyboard.press("Escape")
    assert output(page) == MAZE


def test_each_set_of_moves_costs_what_the_command_says(play):
    dice = random.Random(1)
    rows = ["".join(dice.choices(".X139", [9, 2, 1, 1, 1], k=15)) for _ in range(11)]
    maze = "11 15\n2" + "\n".join(rows)[1:-1] + "4\n"
    page, costs = play(maze), set()
    for moves, flags in [
        ("8", ["8"]),
        ("8-clear", ["8", "--corners", "forbid"]),
        ("16", ["16"]),
        ("any", ["any"]),
        ("hex", ["hex-odd-r"]),
        ("4", ["4"]),
    ]:
        page.select_option("#moves", moves)
        answer = ignatius("route", "-", "--format", "json", "--moves", *flags, stdin=maze)
        shown = float(re.search(r"[\d.]+", page.inner_text("#summary"))[0])
        assert shown == pytest.approx(json.loads(answer)["cost"], rel=1e-6)
        costs.add(shown)
    assert len(costs) == 6


def test_a_route_at_any_angle_is_drawn_as_its_line(play):
    page, shape = play(url=f"{PAGE.as_uri()}#maze=2x9:o18&from=0,0&to=1,8&moves=any"), (2, 9)
    expect(page.locator("#summary")).to_have_text("Cost 8.062258, along a line through 10 cells.")
    for col in 2, 3, 4, 5, 6:
        assert pixel(page, TRAIL, *point(page, shape, col / 8, col))[3] > 0
    for row in 0, 1:
        assert pixel(page, TRAIL, *point(page, shape, row, 4))[3] == 0
    near, far = (pixel(page, GROUND, *point(page, shape, 1.3, col + 0.3)) for col in (1, 7))
    assert near != far
    assert output(page, "#share").endswith("moves=any")


def test_the_examples(play):
    page = play()
    for name in page.locator("#examples option").all_text_contents()[1:]:
        page.select_option("#examples", label=name)
        assert ("No route" in page.inner_text("#summary")) == (name == "Locked in")
        expect(page.locator("#message")).not_to_have_class("silent")


def test_resizing_up_to_a_thousand_a_side(play):
    page = play(MAZE)
    for rows, cols, seconds in [(2, 3, 5), (1000, 1000, 1998)]:
        page.click("#size")
        page.fill("#rows", "1001")
        page.keyboard.press("Enter")
        page.fill("#rows", str(rows))
        page.fill("#cols", str(cols))
        page.keyboard.press("Enter")
        expect(page.locator("#summary")).to_contain_text(f"{seconds} seconds")
    page.keyboard.press("7")
    drag(page, (1000, 1000), (500, -5), (500, 1005))
    for _ in range(2):
        expect(page.locator("#summary")).to_contain_text("2005 seconds")
        page.reload()
    started(page).click("#copy")
    with page.expect_download() as saved:
        page.click("#save-text")
    assert ignatius("solve", saved.value.path()).startswith("It takes 2005 seconds")


def test_an_address_shares_the_maze_and_a_reload_keeps_later_changes(play, served):
    page = play(MAZE, served, permissions=["clipboard-read", "clipboard-write"])
    drag(page, (3, 4), (2, 3), (0, 3))
    page.select_option("#moves", "8")
    page.click("#share")
    page.click("#copy-text")
    expect(page.locator("#copy-text")).to_have_text("Copied")
    address = page.evaluate("navigator.clipboard.readText()")
    assert address == f"{served}#maze=3x4:oaxo3boxixa&from=0,0&to=0,3&moves=8"

    other = play(url=address)
    assert other.inner_text("#summary") == page.inner_text("#summary")
    drag(other, (3, 4), (1, 0))
    other.reload()
    assert output(started(other)) == MAZE.replace("..2.", "X.2.")
    assert other.inner_text("#summary") == page.inner_text("#summary")


@pytest.mark.parametrize("is_new_tab", [False, True])
def test_a_shared_maze_never_takes_the_place_of_ones_own(play, is_new_tab):
    page = play(MAZES)
    if is_new_tab:
        page = page.context.new_page()
    page.goto(f"{PAGE.as_uri()}#{LINE}")
    page.reload()
    assert (output(started(page)), page.url) == (SHARED, f"{PAGE.as_uri()}#{LINE}")
    drag(page, (1, 3), (0, 1))
    expect(page).to_have_url(f"{PAGE.as_uri()}#{LINE.replace('oao', 'oxo')}")
    # No address holds two cases.
    paste(page, OPEN * 2)
    page.reload()
    assert output(started(page)) == OPEN * 2
    expect(page.locator("#shared")).to_contain_text("only in this tab")
    page.click("#leave")
    assert (output(page), page.url) == (MAZES, PAGE.as_uri())
    page.go_back()
    expect(page.locator("#shared")).to_be_visible()
    assert output(page) == OPEN * 2
    fresh = page.context.new_page()
    fresh.goto(PAGE.as_uri())
    assert output(started(fresh)) == MAZES


def test_a_shared_maze_can_be_made_ones_own_and_that_undone(play):
    page = play(MAZES, size=PHONES[0], has_touch=True)
    for is_undone, kept in [(True, MAZES), (False, SHARED)]:
        paste(page, LINE)
        for part in ["#leave", "#adopt", "#play"]:
            expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
        page.tap("#adopt")
        if is_undone:
            page.tap("#undo")
        page.evaluate("sessionStorage.clear()")
        page.reload()
        assert (output(started(page)), page.url) == (kept, PAGE.as_uri())


def test_pasting_from_the_clipboard(play, served):
    page = play(MAZE, served, permissions=["clipboard-read", "clipboard-write"])

    def press_paste(text):
        page.evaluate("text => navigator.clipboard.writeText(text)", text)
        page.keyboard.press("Control+v")

    for text in ["1 2\n.?", OPEN]:
        press_paste(text)
        expect(page.locator("#input")).to_have_value(text)
    page.click("#load")
    page.click("#open")
    press_paste(f"{served}#{LINE}")
    page.click("#load")
    assert output(page) == SHARED
    page.click("#leave")
    press_paste(f" {served}#{LINE[:9]}\n{LINE[9:]}\n")
    expect(page).to_have_url(f"{served}#{LINE}")
    press_paste(f"{served}#{LINE[:-8]}")
    expect(page.locator("#problem")).to_contain_text("lacks moves=")
    page.keyboard.press("Escape")
    page.click("#undo")
    assert (output(page), page.url) == (OPEN, served)


def test_a_bad_or_long_address_loses_nothing(play):
    page = play(MAZES)
    good = "maze=2x2:o4&from=0,0&to=1,1&moves=4"
    for line, message in [
        (good[:-4], "lacks moves="),
        (good.replace("o4", "o3"), "3 of its 4 cells"),
        (good.replace("o4", "o99999999999999999999"), "more than 2 x 2"),
        (good.replace("o4", "<b>"), "`<` is not a cell"),
        (good.replace("2x2", "9999x9999"), "from 1 to 1000"),
        (good.replace("1,1", "2,0"), "to= is not a cell"),
        (good[:-1] + "constructor", "moves= must be"),
        ("%E0%A4%A", "does not start with maze="),
        (good + "x" * 5000, "an address holds 4000"),
    ]:
        page.goto(f"{PAGE.as_uri()}#{line}")
        expect(page.locator("#message")).to_contain_text(message)
    assert output(page) == MAZES
    page.goto("about:blank")
    page.goto(f"{PAGE.as_uri()}#{good}")
    assert output(started(page)) == "2 2\n..\n..\n"
    page.click("#undo")
    assert output(page) == MAZES

    paste(page, ignatius("generate", "dungeon", "--rows", 100, "--cols", 100))
    assert output(page, "#share") == ""
    assert "too large to share" in page.text_content("#output-note")


def test_tabs_keep_their_own_drawings(play):
    page = play(MAZES)
    page.select_option("#picker", index=2)
    other = page.context.new_page()
    other.goto(PAGE.as_uri())
    assert output(started(other)) == MAZES
    paste(other, OPEN)
    page.reload()
    assert output(started(page)) == MAZES
    expect(page.locator("#picker")).to_have_value("2")


def test_without_storage_it_works_and_says_so(play):
    script = "Storage.prototype.setItem = Storage.prototype.getItem = () => { throw Error(); }"
    page = play(script=script)
    expect(page.locator("#unsaved")).to_be_visible()
    paste(page, MAZE)
    assert output(page) == MAZE
    expect(page.locator("#message")).to_contain_text("Opened 1 maze")
    drag(page, (3, 4), (1, 0))
    page.click("#last")
    expect(page.get_by_text("will not keep this")).to_be_in_viewport(ratio=0.99)


def test_the_keyboard_alone(play):
    page = play(OPEN)
    while not page.locator(".room:focus").count():
        page.keyboard.press("Tab")
    for key in ["ArrowRight", "Space", "5", "ArrowDown"]:
        page.keyboard.press(key)
    page.keyboard.down("Space")
    page.keyboard.press("Shift+ArrowDown")
    page.keyboard.up("Space")
    expect(page.locator("#tip")).to_contain_text("(4,1), on the route\nTo cross: 6 s")
    for key in ["ArrowRight", "g", "Enter"]:
        page.keyboard.press(key)
    expect(page.locator("#summary")).to_have_text("11 seconds: 6 walking and 5 fighting.")
    assert output(page) == "5 8\n.X......\n" + ".5......\n" * 4


@pytest.mark.parametrize("size", PHONES)
def test_a_phone(play, size):
    page, shape = play(OPEN, size=size, has_touch=True), (5, 8)
    touch(page, [point(page, shape, 2, 0)], [point(page, shape, 2, 6)])
    painted = OPEN[:22] + "XXXXXXX" + OPEN[29:]
    assert output(page) == painted
    x, y = point(page, shape, 1, 3)
    touch(page, [(x, y)], [(x, y), (x + 20, y)], [(x - 30, y), (x + 50, y)])
    expect(page.locator(".room.zoomed")).to_be_visible()
    assert output(page) == painted
    page.tap("#back")
    for part in ["#play", CURRENT, ".room", "#undo", "#fold", "#summary", "[value=look]"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, size[0]]
    for row in ["#tools > *", "#undo, #redo, #fold"]:
        assert len({part.bounding_box()["y"] for part in page.locator(row).all()}) == 1
    page.tap("#show-key")
    for part in ["#legend", "#show-key"]:
        expect(page.locator(part)).to_be_in_viewport(ratio=0.99)
    page.tap("#show-key")
    expect(page.locator("#legend")).to_be_hidden()
    page.tap("#fold")
    box = page.locator(".room").bounding_box()
    page.touchscreen.tap(box["x"] + 40, box["y"] + box["height"] - 40)
    expect(page.locator("#menu")).to_be_hidden()
    assert output(page) == painted
    page.tap("#fold")
    page.tap("#open")
    expect(page.locator("#load")).to_be_in_viewport(ratio=0.99)


def test_dark_mode(play):
    page = play(OPEN, color_scheme="dark")
    assert max(pixel(page, GROUND, *point(page, (5, 8), 1, 3))[:3]) < 128
    page.emulate_media(color_scheme="light")
    settle(page)
    assert min(pixel(page, GROUND, *point(page, (5, 8), 1, 3))[:3]) > 128


def test_firefox_loads_goes_back_and_reloads(firefox, served):
    for url in [PAGE.as_uri(), served]:
        firefox.get(f"{url}#{LINE}")
        firefox.wait_for("#summary", "3 seconds")
        middle = firefox.find_element("css selector", ".room")
        ActionChains(firefox).send_keys("9").click(middle).perform()
        firefox.wait_for("#summary", "11 seconds")
        firefox.get("about:blank")
        for come_back in [firefox.back, firefox.refresh]:
            come_back()
            firefox.wait_for("#summary", "11 seconds")
            firefox.wait_for("#size", "1 × 3")
        firefox.find_element("id", "leave").click()
        firefox.wait_for("#size", "10 × 16")
        firefox.back()
        firefox.wait_for("#summary", "11 seconds")
