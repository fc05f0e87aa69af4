"""The replay page in real browsers. `.ci/show.sh` runs this."""

import re

import pytest
from browsers import BLUE, CURRENT, GROUND, MARKS, STILL, TRAIL, ignatius, pixel, point
from playwright.sync_api import expect

MAZES = "3 4\n.1X.\n..2.\nX9X1\n2 2\n.X\nX.\n1 3\n2..\n"


def assert_at(page, shape, lines, second):
    """The clock, the highlighted line and the painted hero agree with `solve`."""
    expect(page.locator("#clock")).to_have_text(f"second {second} of {len(lines) - 2}")
    expect(page.locator(CURRENT)).to_have_text(lines[second])
    expect(page.locator(CURRENT)).to_be_in_viewport()
    row, col = map(int, re.findall(r"\((\d+),(\d+)\)", lines[second])[-1])
    x, y = point(page, shape, row, col)
    chin = 5 if shape[0] > 50 else 18
    assert pixel(page, MARKS, x, y + chin) == BLUE


def test_hexagons_links_and_wrapped_edges_are_replayed(show, tmp_path):
    (tmp_path / "links.csv").write_text("0,7,3,2,1\n")
    rules = ["--moves", "hex-odd-r", "--wrap", "cols", "--links", tmp_path / "links.csv"]
    page = show("1,1,1,1,1,1,1,1\n" * 5, *rules, "--to", "4,3", name="hex.csv")
    page.keyboard.press("End")
    expect(page.locator("#itinerary")).to_contain_text("(0,7)->(3,2) cost 2, by link")
    box = page.locator(".room canvas").first.bounding_box()

    def at(across, down):
        unit = box["width"] / 8.5
        return box["x"] + across * unit, box["y"] + (down * 3**0.5 / 2 + 3**-0.5) * unit

    # An odd row starts half a cell in. The trail runs to both edges, and not between them.
    assert [pixel(page, GROUND, *at(across, 1))[3] for across in (0.25, 0.75)] == [0, 255]
    assert [pixel(page, TRAIL, *at(across, 0)) == BLUE for across in (0.2, 4, 7.8)] == [1, 0, 1]


@pytest.mark.parametrize(("price", "ending"), [(2, "cost 2, by link"), (9, "cost 5, wraps")])
def test_a_link_beside_a_wrapped_step_is_told_from_it(show, tmp_path, price, ending):
    (tmp_path / "links.csv").write_text(f"0,0,0,7,{price}\n")
    rules = ["--wrap", "cols", "--links", tmp_path / "links.csv"]
    page = show("5,5,5,5,5,5,5,5\n", *rules, name="ring.csv")
    page.keyboard.press("End")
    expect(page.locator(CURRENT)).to_have_text(f"(0,0)->(0,7) {ending}")


def test_many_links_are_faint(show, tmp_path):
    links = [f"{row},{col},{19 - row},{19 - col},99\n" for row in range(10) for col in range(20)]
    (tmp_path / "links.csv").write_text("".join(links))
    page = show(("2," * 19 + "2\n") * 20, "--links", tmp_path / "links.csv", name="w.csv")
    assert 0 < pixel(page, STILL, *point(page, (20, 20), 0, 19))[3] < 128


def test_steps_and_scrubs_by_mouse_and_keyboard(show):
    page, shape = show(MAZES), (3, 4)
    lines = ignatius("solve", stdin=MAZES).splitlines()[:10]
    page.locator("#walk").fill("1")
    for second in range(2, 9):
        page.click("#next") if second % 2 else page.keyboard.press("ArrowRight")
        assert_at(page, shape, lines, second)
    assert pixel(page, TRAIL, *point(page, shape, 1, 3)) == BLUE
    page.click("#back")
    page.keyboard.press("ArrowLeft")
    assert_at(page, shape, lines, 6)

    box = page.locator("#walk").bounding_box()
    page.mouse.move(box["x"] + box["width"] * 0.75, box["y"] + box["height"] / 2)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, steps=3)
    page.mouse.up()
    assert_at(page, shape, lines, 4)
    assert pixel(page, TRAIL, *point(page, shape, 1, 3))[3] == 0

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
    frontier = pixel(page, GROUND, *point(page, (3, 4), 0, 0))
    for cost, wave in waves.items():
        expect(page.locator("#reach")).to_have_text(f"within {cost} s")
        colours = {cell: pixel(page, GROUND, *point(page, (3, 4), *cell)) for cell in cells}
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
        ((1, 2), ["(1,2)", "To cross: 3 s", "Arrival: 5 s"]),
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
    page.mouse.move(*point(page, (700, 1300), 600, 200))
    expect(page.locator("#tip")).to_contain_text("reached first in its block")
    expect(page.locator("#tip")).to_contain_text("The colour is the block's mean")


def test_a_wrong_answer(show, tmp_path):
    answer = tmp_path / "answer.txt"
    answer.write_text(ignatius("solve", stdin=MAZES).replace("->(1,1)", "->(2,0)"))
    page = show(MAZES, "--check", answer)
    page.click("#last")
    assert "a trap" in page.inner_text("#summary")
    captions = page.locator("figcaption").all_text_contents()
    assert captions == ["1s:(0,0)->(1,0)", "8s:FIGHT AT (2,3)"]
    assert pixel(page, MARKS, *point(page, (3, 4), 2, 0)) == [255] * 4


def test_extra_output_is_listed_as_the_fault(show, tmp_path):
    answer, right = tmp_path / "answer.txt", ignatius("solve", stdin=MAZES)
    answer.write_text(right + "debug 1\ndebug 2\n")
    page = show(MAZES, "--check", answer)
    line = len(right.splitlines()) + 1
    expect(page.locator("#to-fault")).to_have_text(f"Go to the fault: line {line}")
    page.click("#to-fault")
    expect(page.locator("#itinerary [data-kind=fault]")).to_contain_text("debug 1")
    expect(page.locator("#itinerary [data-kind=unjudged]")).to_contain_text("debug 2")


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
    assert page.locator("body *").count() < 200

    page.locator("#itinerary").evaluate("box => box.scrollTo(0, box.scrollHeight)")
    expect(page.locator(".lines div").last).to_have_text(lines[49_500])


def test_a_phone(show):
    page = show(MAZES, "--title", "x" * 90, size=(320, 640), has_touch=True)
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
