"""What the playground holds, as its user sees it. No fact depends on the choice among routes."""

import re

from test_playground import output


def case_facts(page):
    """The moves, the cost and the ends of the case that shows."""
    summary = page.inner_text("#summary")
    page.locator("#copy-itinerary").dispatch_event("click")
    if page.is_visible("#all-cases"):
        page.uncheck("#all-cases")
    cells = re.findall(r"\(\d+,\d+\)", page.input_value("#output"))
    page.keyboard.press("Escape")
    cost = re.search(r"\d+(\.\d+)?", summary)
    return {
        "maze": output(page),
        "moves": page.input_value("#moves"),
        "cost": cost and float(cost[0]),
        "ends": cells[:1] + cells[-1:],
    }


def page_facts(page):
    """The case that shows, and the facts of every case."""
    shown, cases = int(page.input_value("#picker")), []
    count = page.locator("#picker option").count()
    for index in range(count):
        if count > 1:
            page.select_option("#picker", index=index)
        cases.append(case_facts(page))
    return {"shown": shown, "cases": cases}
