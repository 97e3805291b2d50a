"""Nothing is cut off without a sign, whatever the number of runs and rows and the width of the window."""

import pytest
from playwright.sync_api import expect

from mocks import right, slipping

# What sticks out of its card or the window, or is clipped. The grid and the open row scroll, and must say so.
CUT_OFF = """() => [...document.querySelectorAll("main *")].filter((node) => {
    if (!node.checkVisibility() || node.closest("#grid, select")) return false;
    const box = node.getBoundingClientRect();
    const frame = node.parentNode.closest(".card")?.getBoundingClientRect() ?? { left: 0, right: innerWidth };
    const clips = getComputedStyle(node).overflow !== "visible";
    return box.left < frame.left - 1 || box.right > frame.right + 1
        || (clips && node.id !== "grid-frame" && node.scrollWidth > node.clientWidth + 1)
        || (clips && node.id !== "opened" && node.scrollHeight > node.clientHeight + 1);
}).map((node) => node.outerHTML.slice(0, 120))"""


@pytest.mark.parametrize("count", [1, 2, 3, 8])
def test_nothing_is_cut_off_without_a_sign(visit, score, replay, count):
    name = "an-organisation/a-mock-with-a-very-long-name-70B-Instruct-2026"
    page = visit(score(replay, {f"{name}-{at // 2} {at}": slipping(0.01 * (at + 1)) for at in range(count)}))
    for width in [1400, 1100, 980, 700, 340]:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        is_wider = page.eval_on_selector("#grid-frame", "frame => frame.scrollWidth > frame.clientWidth + 1")
        expect(page.locator("#more-columns")).to_be_visible(visible=is_wider)
        is_taller = page.eval_on_selector("#opened", "pane => pane.scrollHeight > pane.clientHeight + 16")
        expect(page.locator("#more-below")).to_be_visible(visible=is_taller)
        assert not (is_wider and width == 1400)


def test_a_long_chart_says_how_much_more_it_has(visit, score, release):
    report = score(release("build", "patch-contracts"), {f"mock-{at}": right for at in range(8)})
    page = visit(report)
    hidden = len(report.runs[0]["by_family"]) - page.locator("#chart-family .group").count()
    page.click(f"#chart-family >> text=Show {hidden} more")
    page.reload()
    assert page.locator("#chart-family .group").count() == len(report.runs[0]["by_family"])


def test_the_page_follows_the_systems_theme(visit, patches):
    def brightness(scheme):
        colours = visit(patches, scheme=scheme).eval_on_selector(
            "body", "body => ['backgroundColor', 'color'].map(name => getComputedStyle(body)[name].match(/\\d+/)[0])"
        )
        return [int(red) > 128 for red in colours]

    assert (brightness("light"), brightness("dark")) == ([True, False], [False, True])


def test_a_hundred_thousand_responses_are_searched_and_few_are_drawn(visit, score, release):
    many = release("generate", "patch-contracts", "--count=4200", "--steps=2", "--format=jsonl")
    last = many.rows[-1]
    mocks = {f"mock-{at}": right for at in range(7)} | {"late": lambda row: "{}" if row is last else right(row)}
    page = visit(score(many, mocks))
    assert page.inner_text("#position") == "Response 100,800 of 100,800"
    assert (page.inner_text("#row-id"), page.inner_text("#response")) == (last["id"], "{}")
    assert "every failure but not of every pass" in page.inner_text("#limits")
    page.click("#other-runs button >> nth=0")
    assert "past the page's limit" in page.inner_text("#detail")
    page.fill("#search", many.rows[1]["id"])
    assert page.text_content("#prompt") == many.rows[1]["prompt"]
    page.click("#clear")
    assert page.locator("*").count() < 5000
