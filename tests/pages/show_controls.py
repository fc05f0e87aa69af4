"""The replay page's key, history, keyboard, zoom, layout and limits. `.ci/show.sh` runs this."""

import re

import pytest
from browsers import (
    CURRENT,
    GROUND,
    MARKS,
    PHONES,
    TRAIL,
    ignatius,
    pixel,
    point,
    settle,
    touch,
)
from playwright.sync_api import expect
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.select import Select

MAZE = "3 4\n.1X.\n..2.\nX9X1\n"
MAZES = MAZE + "2 2\n.X\nX.\n1 3\n2..\n"
SKEWED = "1,2,3,2\n2,3,50,2\n3,2,4,1\n"
RIGHT = ignatius("solve", stdin=MAZE)
RED = [0xC9, 0x3C, 0x12, 255]
# Notes the text that is written on each board's last canvas, and counts all drawing.
SPY = """
    window.calls = 0;
    for (const name of ["lineTo", "arc", "drawImage", "fillText", "clearRect"]) {
        const draw = CanvasRenderingContext2D.prototype[name];
        CanvasRenderingContext2D.prototype[name] = function (...args) {
            window.calls++;
            if (name === "clearRect") this.canvas.texts = [];
            if (name === "fillText") this.canvas.texts.push([this.textAlign, ...args]);
            draw.apply(this, args);
        };
    }"""


def rulers(page):
    """Where each row's number and each column's is on the screen."""
    settle(page)
    canvas = page.locator(".room canvas").last
    box, texts = canvas.bounding_box(), canvas.evaluate("canvas => canvas.texts")
    rows = {int(text): box["y"] + y for align, text, _, y in texts if align == "right"}
    cols = {int(text): box["x"] + x for align, text, x, _ in texts if align == "center"}
    return rows, cols


def test_a_logarithmic_key_says_so_and_marks_its_middle(show):
    page = show(SKEWED, name="w.csv")
    expect(page.locator("#colour-key")).to_contain_text("Cell weight (logarithmic scale)")
    assert page.locator(".ticks span").all_inner_texts() == ["1", "7", "50"]
    bar = page.locator("#colour-key i").bounding_box()
    tick = page.locator(".ticks span").nth(1).bounding_box()
    assert abs(tick["x"] + tick["width"] / 2 - bar["x"] - bar["width"] / 2) < 4


@pytest.mark.parametrize(
    ("text", "flags", "key"),
    [
        (SKEWED, [], "Cell weight"),
        (SKEWED, ["--shade", "arrival"], "Cost from the start"),
        (MAZE, [], "Seconds from the start"),
        (MAZE, ["--shade", "weight"], "Seconds to cross"),
    ],
)
def test_the_shade_is_followed_and_can_be_changed(show, text, flags, key):
    page = show(text, *flags)
    page.keyboard.press("End")
    expect(page.locator("#colour-key")).to_contain_text(key)
    is_weight = key in ("Cell weight", "Seconds to cross")
    # These two weigh the same, and are reached at different times.
    pair = [(1, 0), (1, 3)]
    for _ in range(2):
        first, second = (pixel(page, GROUND, *point(page, (3, 4), *cell)) for cell in pair)
        assert (first == second) == is_weight
        assert first != pixel(page, GROUND, *point(page, (3, 4), 1, 2))
        is_weight = not is_weight
        page.select_option("#shade", "weight" if is_weight else "arrival")


def test_back_and_reload_keep_the_list_and_the_board_together(show):
    page = show(MAZES)
    page.select_option("#picker", index=2)
    page.goto("about:blank")
    for come_back in [page.go_back, page.reload]:
        come_back()
        expect(page.locator("h1")).to_have_text("mazes.txt, case 3")
        expect(page.locator("#picker")).to_have_value("Case 3: 1 x 3, 4 seconds")
    page.goto(page.url.replace("case-3", "case-99"))
    expect(page.locator("h1")).to_have_text("mazes.txt, case 3")


def test_firefox_loads_goes_back_and_reloads(draw, firefox):
    large = ignatius("generate", "open", "--rows", 200, "--cols", 200)
    firefox.get(draw(MAZES + large).as_uri())
    firefox.wait_for("h1", "case 1")
    Select(firefox.find_element("id", "picker")).select_by_index(2)
    firefox.wait_for("h1", "case 3")
    ActionChains(firefox).send_keys(Keys.ARROW_RIGHT, Keys.END).perform()
    firefox.wait_for("#clock", "second 4 of 4")
    firefox.get("about:blank")
    for come_back in [firefox.back, firefox.refresh]:
        come_back()
        firefox.wait_for("h1", "case 3")
        firefox.wait_for("#picker :checked", "Case 3")
    Select(firefox.find_element("id", "picker")).select_by_index(3)
    firefox.wait_for("#clock", "of 398")


@pytest.fixture
def check(show, tmp_path):
    def open_page(answer, mazes=MAZE, **options):
        (tmp_path / "answer.txt").write_bytes(answer.encode())
        return show(mazes, "--check", tmp_path / "answer.txt", **options)

    return open_page


SLOW = """It takes 9 seconds to reach the target position, let me show you the way.
1s:(0,0)->(0,1)\n2s:FIGHT AT (0,1)\n3s:(0,1)->(1,1)\n4s:(1,1)->(1,2)\n5s:FIGHT AT (1,2)
6s:FIGHT AT (1,2)\n7s:(1,2)->(1,3)\n8s:(1,3)->(2,3)\n9s:FIGHT AT (2,3)\nFINISH\n"""


@pytest.mark.parametrize(
    ("answer", "place", "line", "reached", "cell"),
    [
        (RIGHT.replace("takes 8", "takes 7"), "line 1", "It takes 7", "8s:FIGHT", (2, 3)),
        (RIGHT.replace("5s:", "6s:"), "second 5, line 6", "6s:FIGHT", "4s:FIGHT", (1, 2)),
        (RIGHT.replace("\n", "\r\n\r\n").replace("(1,3)\r", "(2,2)\r"),
         "second 6, line 13", "6s:(1,2)->(2,2)", "5s:FIGHT", (2, 2)),
        (RIGHT[: RIGHT.index("6s:")], "second 6, line 7", "the output ends", "5s:FIGHT", (1, 2)),
        (SLOW, "second 1, line 2", "1s:(0,0)->(0,1)", "1s:", (0, 1)),
    ],
    ids=["total", "clock", "blank lines", "cut short", "slow"],
)  # fmt: skip
def test_the_fault_shows_from_the_start_and_can_be_gone_to(
    check, answer, place, line, reached, cell
):
    page = check(answer)
    x, y = point(page, (3, 4), *cell)
    assert pixel(page, MARKS, x, y + 20) == RED
    expect(page.locator("[data-kind=fault]")).to_contain_text(line)
    expect(page.locator("#to-fault")).to_have_text(f"Go to the fault: {place}")
    for go in [lambda: page.click("#to-fault"), lambda: page.keyboard.press("f")]:
        page.keyboard.press("Home")
        go()
        expect(page.locator(CURRENT)).to_contain_text(line)
        expect(page.locator("figcaption").first).to_contain_text(reached)


def test_each_board_has_tips_of_its_own_route(check):
    page = check(SLOW)
    first, second = (room.bounding_box() for room in page.locator(".room").all())
    for cell, theirs, ours in [
        ((1, 1), "on the answer's route\nTo cross: 1 s\nArrival: 3 s", "Arrival: 2 s"),
        ((1, 0), "(1,0)\nTo cross: 1 s\nBest arrival: 1 s", "(1,0), on the route"),
    ]:
        x, y = point(page, (3, 4), *cell)
        page.mouse.move(x, y)
        expect(page.locator("#tip")).to_contain_text(theirs)
        page.mouse.move(x + second["x"] - first["x"], y + second["y"] - first["y"])
        expect(page.locator("#tip")).to_contain_text(ours)
    page.set_viewport_size({"width": 800, "height": 1200})
    settle(page)
    first, second = (room.bounding_box() for room in page.locator(".room").all())
    assert first["x"] == second["x"] and first["y"] + first["height"] <= second["y"]


def test_the_arrows_move_the_slider_that_has_the_focus(show):
    page = show(MAZE)
    page.focus("#walk")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#clock")).to_have_text("second 1 of 8")
    page.focus("#search")
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#reach")).to_have_text("within 7 s")


def test_the_lines_are_the_students_own_and_stay_text(check):
    wrong = RIGHT.replace("3s:", "<img src=x></script>\n3s:")
    page = check(RIGHT + wrong + RIGHT, MAZE * 3, size=(1280, 800))
    lines = page.locator(".lines div")
    assert lines.all_text_contents() == wrong.splitlines()
    expect(lines.first).to_have_attribute("data-number", "11")
    page.click("#ours")
    assert lines.all_text_contents()[1:] == RIGHT.splitlines()[1:-1]


def test_an_empty_output_is_not_no_route(check):
    page = check("")
    expect(page.locator("figure h2").first).to_have_text("The answer is missing")
    page.click("#to-fault")
    assert "no route" not in page.inner_text("body").lower()


@pytest.mark.parametrize("clicked", ["#picker", "#speed", "#shade", "#first", "#zoom-in", ".room"])
def test_the_keys_work_after_a_click(show, clicked):
    page = show(MAZES)
    page.select_option("#speed", "0.1")
    page.click(clicked, force=True)
    page.keyboard.press("Escape")
    page.keyboard.press("ArrowRight")
    expect(page.locator("#reach")).to_have_text("within 1 s")
    page.click(clicked, force=True)
    page.keyboard.press("Escape")
    page.keyboard.press("Space")
    expect(page.locator("#play")).to_have_text("Pause")
    expect(page.locator("h1")).to_have_text("mazes.txt, case 1")
    assert [page.input_value(name) for name in ("#speed", "#shade")] == ["0.1", "arrival"]


def test_the_keyboard_alone_picks_a_case_and_reads_a_cell(show):
    page = show(MAZES)
    page.keyboard.press("Tab")
    for key in ["ArrowDown", "ArrowDown", "Tab", "ArrowRight"]:
        page.keyboard.press(key)
    expect(page.locator("h1")).to_have_text("mazes.txt, case 3")
    expect(page.locator("#tip")).to_contain_text("(0,1)")


def test_a_tip_goes_with_its_case(show):
    page = show(MAZES)
    page.mouse.move(*point(page, (3, 4), 1, 2))
    expect(page.locator("#tip")).to_be_visible()
    page.select_option("#picker", index=2)
    expect(page.locator("#tip")).to_be_hidden()


def test_every_cell_of_a_large_route_can_be_pointed_at_by_its_numbers(show):
    rows = ["9" * 1300] * 700
    rows[351] = "12" * 650
    page = show("\n".join(rows), "--from", "351,0", "--to", "351,1299", name="w.txt", script=SPY)
    expect(page.locator("#notes")).to_contain_text("blocks of 2 × 3 cells")
    assert {0, 1000} <= rulers(page)[1].keys()
    page.mouse.move(*point(page, (700, 1300), 351, 652))
    for _ in range(6):
        page.mouse.wheel(0, -300)
    down, across = rulers(page)
    assert 351 in down and len(across) > 10
    for col in list(across)[2:9]:
        page.mouse.move(across[col], down[351])
        total = col + (col + 1) // 2
        expect(page.locator("#tip")).to_have_text(
            f"(351,{col}), on the route\nWeight: {1 + col % 2}\nCost from the start: {total}"
            "\nThe colour is the block's mean"
        )
    page.mouse.down()
    page.mouse.move(across[col] + 100, down[351])
    page.mouse.up()
    assert rulers(page)[1][col] == pytest.approx(across[col] + 100, abs=1)
    page.keyboard.press("End")
    assert 1299 in rulers(page)[1]
    page.click("#first")
    assert 0 in rulers(page)[1]
    expect(page.locator(".lines div").first).to_have_text("Start at (351,0)")
    page.keyboard.press("0")
    assert {0, 1000} <= rulers(page)[1].keys()


def test_a_pinch_zooms(show):
    maze = ignatius("generate", "open", "--rows", 90, "--cols", 90)
    page = show(maze, size=PHONES[1], has_touch=True, script=SPY)
    x, y = point(page, (90, 90), 45, 45)
    touch(page, *[[(x - gap, y), (x + gap, y)] for gap in (15, 60, 150)])
    assert {44, 45, 46} <= rulers(page)[1].keys() and 0 not in rulers(page)[1]


@pytest.mark.parametrize("size", PHONES)
def test_a_phone_shows_the_board_play_and_the_line_at_once(show, check, size):
    maze = ignatius("generate", "dungeon", "--rows", 30, "--cols", 30, "--seed", 1)
    wrong = ignatius("solve", stdin=maze).replace("\n40s:", "\n41s:")
    for page in [show(maze * 2, size=size), check(wrong, maze * 2, size=size)]:
        page.locator("#walk").fill("30")
        for part in ["#play", CURRENT, ".room", "#walk", "#zoom-in"]:
            expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)
        assert page.evaluate("[scrollY, document.documentElement.scrollWidth]") == [0, size[0]]
    page.click("#show-key")
    expect(page.locator("#legend").get_by_text("Not reached")).to_be_in_viewport(ratio=0.99)


def test_a_step_back_repaints_little_and_leaves_the_right_trail(show):
    page = show(ignatius("generate", "snake", "--rows", 100, "--cols", 100), script=SPY)
    alphas = """canvas => {
        const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
        copy.drawImage(canvas, 0, 0);
        const { data } = copy.getImageData(0, 0, canvas.width, canvas.height);
        return data.filter((value, index) => index % 4 === 3 && value > 127).length;
    }"""
    trail = page.locator(".room canvas").nth(TRAIL)
    page.locator("#walk").fill("40000")
    whole = trail.evaluate(alphas)
    page.locator("#walk").fill("40100")
    assert trail.evaluate(alphas) > whole + 100
    page.evaluate("calls = 0")
    for _ in range(2):
        page.locator("#walk").fill(str(int(page.input_value("#walk")) - 50))
    assert page.evaluate("calls") < 300
    assert abs(trail.evaluate(alphas) - whole) < 15


def test_a_double_click_stays_on_its_line(show):
    page = show(ignatius("generate", "open", "--rows", 60, "--cols", 60))
    page.locator("#walk").fill("50")
    for line in [page.locator(".lines div").last, page.locator(".lines div").first]:
        text = line.text_content()
        line.dblclick(delay=50)
        expect(page.locator(CURRENT)).to_have_text(text)


@pytest.mark.parametrize("size", [(1280, 720), PHONES[0]])
def test_a_long_line_keeps_its_cost(show, size):
    page = show(",".join(["9007199254740"] * 1100), name="w.csv", size=size)
    page.keyboard.press("End")
    cost = page.locator(f"{CURRENT} span").last
    expect(cost).to_have_text(f"cost {9007199254740 * 1099}")
    expect(cost).to_be_in_viewport(ratio=0.99)
    assert page.locator(f"{CURRENT} span").first.evaluate("e => e.scrollWidth <= e.clientWidth")


@pytest.mark.parametrize("flags", [[], ["--moves", 8]])
def test_a_long_route_makes_a_small_page(draw, visit, flags):
    snake = ignatius("generate", "snake", "--rows", 560, "--cols", 560)
    path = draw(snake, *flags)
    assert path.stat().st_size < 900_000
    page = visit(path.as_uri())
    total = re.search(r"[\d.]+", page.locator("#summary:not(:empty)").inner_text())[0]
    page.keyboard.press("End")
    expect(page.locator(CURRENT)).to_have_text(re.compile(f"^{total}s:|cost {total}$"))


def test_a_page_that_lacks_cases_or_its_end_says_so(draw, visit):
    path = draw(MAZES)
    text = path.read_text()
    page = visit(path.as_uri())
    expect(page.locator("#omitted")).to_be_hidden()
    expect(page.locator("#incomplete")).to_be_hidden()
    path.write_text(text.replace('"wanted":3', '"wanted":40'))
    page.reload()
    expect(page.locator("#omitted")).to_contain_text("only the first 3 of 40 cases")
    for end in [text.index('"wanted"') + 500, len(text) - 900]:
        path.write_text(text[:end])
        page.reload()
        expect(page.get_by_text("the file was cut short")).to_be_visible()


def test_dark_mode_repaints_the_board(show):
    page = show(MAZE)
    for scheme, is_light in [("light", True), ("dark", False)]:
        page.emulate_media(color_scheme=scheme)
        settle(page)
        assert (pixel(page, GROUND, *point(page, (3, 4), 1, 1))[1] > 128) == is_light
