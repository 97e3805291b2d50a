"""Filters, the search, the address and the keyboard."""

import pytest
from playwright.sync_api import expect

from reading import cell, focused, texts, wanted_cells


def results(report):
    """Each response's row, its run's label, and what `--json` says of it."""
    for run in report.runs:
        failures = {failure["id"]: failure for failure in run["failures"]}
        for row, result in zip(report.release.rows, run["results"], strict=True):
            yield row, run["label"], failures.get(row["id"], result)


@pytest.mark.parametrize(
    ("choices", "is_wanted"),
    [
        ({"run": "2"}, lambda row, label, result: label == "fences"),
        ({"language": "zh"}, lambda row, label, result: row["id"].endswith("-zh")),
        ({"family": "units"}, lambda row, label, result: row["family"] == "units"),
        ({"verdict": "pass"}, lambda row, label, result: result["verdict"] == "pass"),
        ({"verdict": "failure"}, lambda row, label, result: result["verdict"] != "pass"),
        ({"format": "fence"}, lambda row, label, result: result.get("format") == "fence"),
        (
            {"run": "1", "language": "mixed", "verdict": "value"},
            lambda row, label, result: row["id"].endswith("-mixed") and result["verdict"] == "value",
        ),
    ],
)
def test_a_filter_lists_just_its_responses(visit, patches, choices, is_wanted):
    page = visit(patches)
    for control, value in choices.items():
        page.select_option(f"#{control}", value)
    expected = {(row["id"], label) for row, label, result in results(patches) if is_wanted(row, label, result)}
    assert wanted_cells(page) == expected != set()


def test_filters_by_mistake_and_length(visit, three):
    page = visit(three)
    mistake = three.runs[0]["by_mistake"][0]["name"]
    page.select_option("#mistake", mistake)
    assert wanted_cells(page) == {
        (row["id"], label) for row, label, one in results(three) if mistake in one["mistakes"]
    }
    page.click("#clear")
    lengths = three.runs[0]["length_curve"]["bins"][1]
    page.select_option("#steps", index=2)
    rows = [row for row in three.release.rows if lengths["from"] <= row["instruction"].count("\n") + 1 <= lengths["to"]]
    assert {id for id, _ in wanted_cells(page)} == {row["id"] for row in rows}


def test_the_rows_that_only_one_run_fails_are_listed(visit, patches, three):
    page = visit(patches)
    page.select_option("#only", label="only #2 fences fails")
    assert wanted_cells(page) == {(id, "fences") for id in patches.failing(2) - patches.failing(1)} != set()
    page = visit(three)
    page.select_option("#only", "3")
    assert wanted_cells(page) == {(id, "mock-small 2") for id in three.failing(3) - three.failing(1) - three.failing(2)}


def test_the_id_of_a_row_opens_that_row(visit, patches):
    page = visit(patches)
    for id in ["last-write-mixed", "last-write-zh", "last-write-en"]:
        page.fill("#search", id)
        assert page.inner_text("#row-id") == id
    page.fill("#search", " Negation-MIXED ")
    assert page.inner_text("#row-id") == "negation-mixed"
    page.select_option("#family", "units")
    assert (page.inner_text("#row-id"), page.inner_text("#position")) == ("negation-mixed", "Outside the filters")
    page.fill("#search", "no such row")
    assert (page.inner_text("#range"), page.inner_text("#detail")) == ("No scenario matches", "")


def seen(page):
    controls = page.eval_on_selector_all("#filters :is(input, select)", "all => all.map(one => one.value)")
    return controls, texts(page, "#range, #position, #grid tbody th, #detail h3, #detail .run"), page.url


def test_back_forward_and_reload_agree_with_the_controls(visit, three):
    page = visit(three)
    actions = [
        lambda: page.select_option("#verdict", "value"),
        lambda: page.click("#later-page"),
        lambda: page.locator("#grid button").nth(13).click(),
        lambda: page.click("#later-row"),
        lambda: page.locator("#chart-language a.line").nth(4).click(),
        lambda: page.locator("#search").press_sequentially("g-1"),
    ]
    views = [seen(page)]
    for action in actions:
        action()
        assert seen(page) not in views
        views.append(seen(page))
    page.goto("about:blank")
    for view in reversed(views):
        page.go_back()
        assert seen(page) == view
    for view in views[1:]:
        page.go_forward()
        page.reload()
        assert seen(page) == view


def test_a_link_opens_its_row_in_view(visit, three):
    id = three.release.rows[-1]["id"]
    page = visit(three, f"#row={id}&of=3")
    assert (page.inner_text("#row-id"), page.inner_text("#detail .run")) == (id, "#3mock-small 2")
    expect(page.locator("#row-id")).to_be_in_viewport()
    expect(cell(page, id, "mock-small 2")).to_have_attribute("aria-current", "true")
    page.reload()
    expect(page.locator("#row-id")).to_be_in_viewport()
    page.evaluate("scrollTo(0, 0)")
    page.goto(page.url.replace("of=3", "of=1"))
    expect(page.locator("#detail .run")).to_have_text("#1mock-small 1")
    expect(page.locator("#row-id")).to_be_in_viewport()


def test_next_failure_visits_each_failure_once(visit, patches):
    page = visit(patches, "#run=2&family=list")
    visited = [page.inner_text("#row-id")]
    while page.is_enabled("#later-row"):
        page.click("#later-row")
        visited.append(page.inner_text("#row-id"))
    assert visited == [row["id"] for row in patches.release.rows if row["family"] == "list" and "-en" not in row["id"]]


@pytest.mark.parametrize(
    "fragment", ["family=gone", "run=9&of=x", "only=1-9&page=-3", "steps=x&against=0", "origin=%ZZ&split=a", "row=gone"]
)
def test_an_address_that_fits_nothing_says_so(visit, three, fragment):
    page = visit(three, f"#{fragment}")
    assert page.inner_text("#position") == "Nothing to show"
    key, value = fragment.split("&")[0].split("=")
    assert "no row “gone”" in page.inner_text("#detail") if key == "row" else page.input_value(f"#{key}") == value


@pytest.mark.parametrize("width", [1400, 400])
def test_a_row_opens_at_its_top(visit, three, width):
    page = visit(three, "#steps=30-40", width)
    for opening in ["#later-row", "#grid tbody tr:last-child td:last-child button"]:
        page.click("#prompt .fold")
        page.locator("#prompt").evaluate("prompt => prompt.scrollIntoView(false)")
        expect(page.locator("#row-id")).not_to_be_in_viewport()
        page.click(opening)
        expect(page.locator("#row-id")).to_be_in_viewport()


def test_the_open_row_is_a_key_or_two_away_and_escape_returns(visit, three):
    page = visit(three)
    press = page.keyboard.press
    press("Tab"), press("Enter")
    assert focused(page) == "opened"
    press("Escape")
    assert focused(page).startswith(page.inner_text("#row-id"))
    press("ArrowDown"), press("ArrowRight")
    chosen = focused(page)
    assert not chosen.startswith(page.inner_text("#row-id"))
    press("Enter")
    assert focused(page) == "opened" and chosen.startswith(page.inner_text("#row-id"))
    press("Escape")
    assert focused(page) == chosen
    press("Tab")
    assert focused(page) == "opened"
    page.fill("#search", three.release.rows[7]["id"])
    press("Enter")
    assert focused(page) == "opened"
