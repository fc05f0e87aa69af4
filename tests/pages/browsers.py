"""Chromium and Firefox for the tests of the replay page and the playground.

A test fails on any console message, script error or request other than for its own page.
"""

import os
import shutil
import subprocess

import pytest
from playwright.sync_api import sync_playwright
from selenium import webdriver
from selenium.webdriver.support.wait import WebDriverWait

IGNATIUS = os.path.abspath(os.environ["IGNATIUS"])
CURRENT = "#itinerary [aria-current=true]"
BLUE = [0x17, 0x5C, 0xE0, 255]
GROUND, STILL, TRAIL, MARKS, RULERS = range(5)
PHONES = [(320, 568), (390, 750), (568, 320), (844, 340)]


def ignatius(*args, stdin=None):
    return subprocess.check_output([IGNATIUS, *map(str, args)], input=stdin, text=True)


@pytest.fixture(scope="session")
def chromium():
    flags = ["--disable-gpu", "--disable-quic", "--disable-background-networking"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=shutil.which("chromium"), args=flags)


@pytest.fixture
def visit(chromium):
    """Opens an address in a new profile."""
    contexts, faults, wanted = [], [], set()

    def watch(page):
        page.on("console", lambda message: faults.append(message.text))
        page.on("pageerror", lambda error: faults.append(error))

    def on_request(sent):
        if not sent.url.startswith("blob:") and sent.url.split("#")[0] not in wanted:
            faults.append(sent.url)

    def open_page(url, size=(1280, 720), script=None, **options):
        viewport = {"width": size[0], "height": size[1]}
        context = chromium.new_context(viewport=viewport, **options)
        contexts.append(context)
        wanted.add(url.split("#")[0])
        context.on("page", watch)
        context.on("request", on_request)
        if script:
            context.add_init_script(script)
        page = context.new_page()
        page.goto(url)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


class Firefox(webdriver.Firefox):
    def wait_for(self, selector, text):
        script = "return document.querySelector(arguments[0])?.textContent"
        WebDriverWait(self, 30, 0.05).until(
            lambda _: text in (self.execute_script(script, selector) or ""),
            f"{selector} lacks {text!r}",
        )
        assert self.execute_script("return performance.getEntriesByType('resource')") == []


@pytest.fixture
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
    options.add_argument("--headless")
    options.enable_bidi = True
    # On Back, Firefox forgets a page's icon and tries /favicon.ico, which the page's policy stops.
    options.set_preference("browser.chrome.guess_favicon", False)
    faults = []
    with Firefox(options, webdriver.FirefoxService(shutil.which("geckodriver"))) as driver:
        driver.script.add_console_message_handler(lambda entry: faults.append(entry))
        driver.script.add_javascript_error_handler(lambda entry: faults.append(entry))
        # The pages forbid themselves all requests, so an attempt at one shows as this event.
        driver.script.pin(
            "() => addEventListener('securitypolicyviolation', (e) => console.error(e.blockedURI))"
        )
        yield driver
    assert faults == []


def settle(page):
    """Waits for whatever was put off to the next frame."""
    page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")


def point(page, shape, row, col):
    """Where a cell's centre is on the screen, while the whole grid shows."""
    box = page.locator(".room canvas").first.bounding_box()
    return (
        box["x"] + (col + 0.5) / shape[1] * box["width"],
        box["y"] + (row + 0.5) / shape[0] * box["height"],
    )


def pixel(page, layer, x, y):
    """What a layer of the first board has at a point of the screen."""
    script = """(canvas, [x, y]) => {
        const box = canvas.getBoundingClientRect();
        const copy = new OffscreenCanvas(1, 1).getContext("2d");
        copy.drawImage(canvas, -Math.floor((x - box.x) / box.width * canvas.width),
            -Math.floor((y - box.y) / box.height * canvas.height));
        return [...copy.getImageData(0, 0, 1, 1).data];
    }"""
    return page.locator(".room canvas").nth(layer).evaluate(script, [x, y])


def touch(page, *moments):
    """Puts fingers down, moves them and lifts them. A moment is a point for each finger."""
    session = page.context.new_cdp_session(page)
    down = 0
    for points in [*moments, []]:
        kind = "touchEnd" if not points else "touchStart" if len(points) > down else "touchMove"
        fingers = [{"x": x, "y": y, "id": index} for index, (x, y) in enumerate(points)]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        down = len(points)
        settle(page)


@pytest.fixture
def draw(tmp_path):
    """Runs `show` on some text, and gives the file that it wrote."""

    def run(text, *flags, name="mazes.txt", output="out.html"):
        (tmp_path / name).write_text(text)
        ignatius("show", tmp_path / name, *flags, "-o", tmp_path / output)
        return tmp_path / output

    return run


@pytest.fixture
def show(draw, visit):
    """Opens what `show` draws."""

    def open_page(text, *flags, name="mazes.txt", output="out.html", **options):
        page = visit(draw(text, *flags, name=name, output=output).as_uri(), **options)
        if output.endswith(".html"):
            page.wait_for_selector(".room")
        return page

    return open_page
