"""What the page shows of conversations."""

import json
from pathlib import Path

import pytest

from mocks import right
from reading import table, texts, wanted_cells
from test_layout import CUT_OFF

CLOAKROOM = Path(__file__).parent.parent / "scorers/cloakroom"
HOSTILE = "</script><img src=x onerror=alert(1)>"
HUNG = '{"result": "HUNG"}'


def says(content):
    return {"role": "assistant", "content": content}


def calls(name, arguments, content=None):
    function = {"name": name, "arguments": json.dumps(arguments)}
    return says(content) | {"tool_calls": [{"id": "c", "type": "function", "function": function}]}


def playing(release, **episodes):
    """A mock that follows the reference solution, but in the scenarios that are named."""
    lines = (release.folder / "cases.jsonl").read_bytes().splitlines()
    solutions = {case["pair_id"]: case["turns"] for case in map(json.loads, lines)}

    def mock(row):
        messages = []
        for turn in solutions[row["pair_id"]]:
            messages += [calls(call["name"], call["arguments"]) for call in turn.get("calls", [])]
            messages.append(says(turn["reply"]))
        return {"messages": episodes.get(row["pair_id"], messages)}

    return mock


@pytest.fixture(scope="module")
def tools(release):
    return release("build", CLOAKROOM, "--deliver=tools")


@pytest.fixture(scope="module")
def agents(score, tools):
    evening = [
        calls(HOSTILE, {}, content=HOSTILE),
        calls("assign", {"guest": "Ann", "number": 1}),
        says(HUNG),
        calls("list_pegs", {}),
        {"role": "tool", "tool_call_id": "c", "content": "a lie"},
        calls("assign", {"guest": "Bo", "number": 3}),
        says(HUNG),
    ]
    hung = [calls("assign", {"guest": "Ann", "number": 1}), says(HUNG), calls("assign", {"guest": "Bo", "number": 2})]
    asked = [*hung, says(HUNG), says('{"result": ["Bo", "Cy", "Ann"]}')]
    odd = playing(tools, evening=hung, asked=[*hung[:1], says("[" * 5000 + "]" * 5000)], again=[calls("x", {})] * 99)
    return score(tools, {"slips": playing(tools, evening=evening, asked=asked), "odd": odd, "right": playing(tools)})


def test_an_episode_is_shown_as_replayed_with_its_first_wrong_turn(visit, agents):
    page = visit(agents, "#row=evening-en&of=1")
    row = agents.release.row("evening-en")
    assert page.text_content("#system") == row["preamble"]
    assert "Gives a guest a peg." in page.text_content("#tools")
    assert texts(page, ".message.user pre") == row["turns"][:2]
    assert texts(page, ".message.comment pre") == [HOSTILE]
    assert "there is no tool" in page.text_content(".message.refusal")
    assert texts(page, "#wrong-turn > .message pre")[1:] == [
        "list_pegs({})",
        '[{"guest": "Ann", "number": 1}]',
        'assign({"guest": "Bo", "number": 3})',
        "null",
        HUNG,
    ]
    assert texts(page, "#reference .call pre") == ["list_pegs({})", 'assign({"guest": "Bo", "number": 2})']
    detail = page.inner_text("#detail")
    assert "highest-peg (rule pegs)" in detail and "turn 2 of 4" in detail and "a lie" not in detail
    assert page.text_content("#problem") == agents.runs[0]["failures"][0]["problem"]
    assert "4 calls, of which 1 gave an error" in page.inner_text("#calls")
    for width in [1400, 340]:
        page.set_viewport_size({"width": width, "height": 800})
        assert page.evaluate(CUT_OFF) == []


def test_a_wrong_result_is_marked_whatever_its_order(visit, agents):
    page = visit(agents, "#row=asked-en&of=1")
    assert (texts(page, "#response mark"), texts(page, "#expected mark")) == (['"Cy"'], [""])
    page.click("#other-runs button >> nth=2")
    assert (page.locator("#wrong-turn").count(), page.locator(".message.reply").count()) == (0, 3)


@pytest.mark.parametrize(("steps", "found"), [(1, '["c", "b", "a"]'), (2, '[["c", "b", "a"]]')])
def test_the_result_of_a_step_may_have_a_free_order_too(visit, score, release, tmp_path, steps, found):
    (tmp_path / "templates").mkdir()
    (tmp_path / "suite.yaml").write_text("{edition: 2, name: bag, version: 1.0.0, licence: MIT, languages: [en]}")
    (tmp_path / "templates/en.yaml").write_text('operations: {put: "put in {{ thing }}"}')
    (tmp_path / "bag.scn").write_text("""
        contract bag {
          state { things: set<text> unordered = [] }
          trace contents: set<text> unordered
          op put(thing: text) -> set<text> unordered { add things thing; return things }
        }
        scenario second { family f; initial { things: ["a"] }; put("b") }
    """)
    bag = release("build", tmp_path, "--deliver=turns", f"--steps-per-turn={steps}")
    page = visit(score(bag, {"slips": playing(bag, second=[says(f'{{"result": {found}}}')])}), "#row=second-en")
    assert texts(page, "#response mark") == ['"c"']


def test_episodes_that_stop_early_never_stop_or_nest_deeply_open(visit, agents):
    page = visit(agents, "#row=evening-en&of=2")
    assert "stops before" in page.text_content("#problem") and page.locator("#response").count() == 0
    page = visit(agents, "#row=again-en&of=2")
    assert [page.locator(f"#wrong-turn > .{kind}").count() for kind in ["call", "refusal"]] == [51, 50]
    assert visit(agents, "#row=asked-en&of=2").text_content("#response").startswith("[[[")


def test_the_figures_of_episodes_lead_to_their_rows(visit, agents):
    page = visit(agents)
    assert "Delivery: tools" in page.inner_text("#scope") and "1 of the 3 scenarios" in page.inner_text("#notices")
    assert "baseline" not in page.inner_text("#leaderboard")
    assert texts(page, "#chart-calls .figure")[:3] == [str(run["calls"]["made"]) for run in agents.runs]
    page.click("#chart-wrong .group >> text=turn 2")
    assert wanted_cells(page) == {("evening-en", "slips"), ("evening-en", "odd")}


def test_turns_show_a_right_last_answer_and_the_loss_against_tools(visit, score, release, tools, agents):
    turns = release("build", CLOAKROOM, "--deliver=turns")
    evening = [says(text) for text in [HUNG, HUNG, "{}", HUNG, right(turns.row("evening-en"))]]
    against = ["--against", tools.folder, agents.page.with_suffix(".jsonl")]
    page = visit(score(turns, {"slips": playing(turns, evening=evening)}, *against))
    (line,) = table(page, "#deliveries")
    assert (line["Delivery A"], line["Delivery B"]) == ("turns 66.7% slips", "tools 33.3% slips")
    assert (line["A less B"], line["Only A passes"]) == ("+33.3", "1 row")
    page.click("#chart-end .group")
    assert wanted_cells(page) == {("evening-en", "slips")}
    assert (texts(page, "#response mark"), texts(page, "#expected mark")) == (['"HUNG"'], ['"HAS_ONE"'])
    assert texts(page, "#transcript > .turn > h4")[-2:] == ["Turn 4: the first wrong turn", "Turn 5"]
