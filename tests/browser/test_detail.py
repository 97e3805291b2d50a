"""What the open row shows and marks."""

import json
import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from mocks import right, text_of, wrong_at
from reading import cell, texts


def test_a_passing_cell_opens(visit, patches):
    page = visit(patches)
    cell(page, "negation-en", "fences").click()
    row = patches.release.row("negation-en")
    assert texts(page, "#detail h3 > span") == ["negation-en", "pass"]
    assert texts(page, "#response, #expected, #prompt") == [right(row), right(row), row["prompt"]]
    assert page.locator("#detail mark").count() == 0
    page.click("#other-runs button >> nth=0")
    assert (page.inner_text("#row-id"), page.inner_text("#detail .run")) == ("negation-en", "#1hours")


ANA = '{"id": "ana", "balance": {"available": 275, "held": 0}}'
BO = '{"id": "bo", "balance": {"available": 1225, "held": 0}}'


def ledger(accounts=f"{ANA}, {BO}", results='"INSUFFICIENT_FUNDS", "OK", "OK"', holds='"holds": [], '):
    return f'{{"results": [{results}],\n {holds}"accounts": [{accounts}]}}'


# A response to ledger's `exact-funds`, with what is marked in it and in the answer. An empty mark stands for a lack.
DIFFERENCES = [
    (ledger(f"{BO}, {ANA.replace('275', '276')}"), ["276"], ["275"]),
    (ledger(f"{BO}, {ANA}".replace("1225", "1225.0").replace(": 0}", ": -0}")), ["1225.0"], ["1225"]),
    (ledger(BO.replace('"bo"', '"\\u0062o"')), [""], [ANA]),
    (ledger(f"{BO}, {ANA}, {BO}"), [BO], [""]),
    (ledger(results='"OK", "OK"'), [""], ['"INSUFFICIENT_FUNDS"']),
    (
        ledger(results='"OK", "INSUFFICIENT_FUNDS", "OK"'),
        ['"OK"', '"INSUFFICIENT_FUNDS"'],
        ['"INSUFFICIENT_FUNDS"', '"OK"'],
    ),
    (ledger(holds='"__proto__": ["]"], '), ['"__proto__": ["]"]', ""], ['"holds": []', ""]),
    (ledger(holds='"holds": {}, '), ["{}"], ["[]"]),
]


def test_only_real_differences_are_marked(visit, score, release):
    mocks = {f"mock-{at}": (lambda row, text=text: text) for at, (text, _, _) in enumerate(DIFFERENCES)}
    page = visit(score(release("build", "ledger"), mocks), "#row=exact-funds-en")
    for at, (text, in_response, in_answer) in enumerate(DIFFERENCES):
        page.click(f"#other-runs button >> nth={at}")
        assert (texts(page, "#response mark"), texts(page, "#expected mark")) == (in_response, in_answer), text
        assert page.text_content("#response") == text


def test_the_final_reading_shows_what_was_judged(visit, score, replay):
    thought = "<think>先想 😀 " + "and then " * 9000 + "</think>\nSo: "
    report = score(replay, {"mock": lambda row: f"{thought}{wrong_at(row, 1)} Done."}, "--read=final")
    page = visit(report)
    row = replay.rows[0]
    assert "Reading: final" in page.inner_text("#scope")
    assert page.text_content("#response .judged") == wrong_at(row, 1)
    assert texts(page, "#expected mark") == [text_of(row["expected_state"]["decisions"][1]["status"])]
    assert f"{len(thought) - 50_000:,} characters left out" in page.inner_text("#response")
    shown = len(page.inner_text("#response"))
    page.click("#response .fold >> nth=0")
    assert len(page.inner_text("#response")) > shown + 20_000


def test_the_first_wrong_step_is_marked_in_each_language(visit, score, replay):
    report = score(replay, {"mock": lambda row: wrong_at(row, -1)})
    longest = max(replay.rows, key=lambda row: len(row["instruction"]))["pair_id"]
    for language in ["en", "zh", "mixed"]:
        row = replay.row(f"{longest}-{language}")
        page = visit(report, f"#row={row['id']}")
        assert texts(page, "#prompt mark") == [row["instruction"].split("\n")[-1]]
        assert page.text_content("#prompt") == row["prompt"]
        page.click("#detail button.link")
        expect(page.locator("#prompt mark")).to_be_in_viewport()


CONTRACT = """
contract notes {
  state { count: int = 0 }
  trace totals: int
  op note(words: text) -> int { set count += 1; return count }
}
scenario notes { family notes; note("😀 a"); remark careful; note("b"); remark careful; note(THIRD) }
"""
BOOK = {"operations": {"note": "write {{ words }}"}, "remarks": {"careful": "Take care."}}
WORDED = {"layout": "{{ preamble }}\n\n{{ instruction }}", "initial": "The count is {{ count }}."}
LISTED = WORDED | {"initial": "Know that:\n1. The count is {{ count }}.\n2. It rises.\n3. It never falls."}


@pytest.mark.parametrize(
    ("joiners", "more", "third", "marks"),
    [
        ({}, {}, "2. c", ['1. Write "😀 a".', '2. Write "b".', '3. Write "2. c".']),
        ({"line": "Step {{ number }}:\n{{ step }}"}, {}, "c", ["Step 1:", "Step 2:", 'Step 3:\nWrite "c".']),
        (
            {"line": "第 {{ number }} 步：{{ step }}"},
            WORDED,
            "c",
            ['第 1 步：Write "😀 a".', '第 2 步：Write "b".', '第 3 步：Write "c".'],
        ),
        ({"line": "({{ number }}) {{ step }}", "between_steps": " "}, {}, "c", ["(1)", "(2)", '(3) Write "c".']),
        ({"line": "- {{ step }}"}, WORDED, "c", ['- Write "😀 a".', '- Write "b".', '- Write "c".']),
        ({"line": "{{ step }} [{{ number }}]"}, {}, "c", ['Write "😀 a". [1]', 'Write "b". [2]', 'Write "c". [3]']),
        ({"between_steps": " "}, {}, "3. c", None),
        ({"line": "{{ step }}", "between_steps": " "}, {}, "c", None),
        ({"line": "{{ step }} ({{ number }})", "between_steps": " "}, {}, "c", None),
        ({"line": "- {{ step }}"}, LISTED, "c", None),
        ({"line": "{{ step }}", "between_steps": " "}, LISTED, "c", None),
    ],
)
def test_with_a_suites_own_joiners_a_mark_is_right_or_absent(
    visit, score, release, tmp_path, joiners, more, third, marks
):
    (tmp_path / "templates").mkdir()
    (tmp_path / "suite.yaml").write_text("{edition: 2, name: notes, version: 1.0.0, licence: MIT, languages: [en]}")
    (tmp_path / "notes.scn").write_text(CONTRACT.replace("THIRD", text_of(third)), "utf-8")
    (tmp_path / "templates/en.yaml").write_text(text_of(BOOK | more | {"joiners": joiners}), "utf-8")
    totals = [[0, 2, 3], [1, 0, 3], [1, 2, 0]]
    mocks = {f"mock-{at}": (lambda row, one=one: text_of({"count": 3, "totals": one})) for at, one in enumerate(totals)}
    page = visit(score(release("build", tmp_path), mocks), "#row=notes-en")
    for at in range(3):
        page.click(f"#other-runs button >> nth={at}")
        assert texts(page, "#prompt mark") == ([marks[at]] if marks else [])
        assert f"The first wrong step is step {at + 1}." in page.inner_text("#detail")


SPACES = "\u3000\u00a0\u2009\u202f\u205f\u1680\u2800\u2028\x85"
UNSEEN = SPACES + "\u200d\u200c\ufe0f\u034f\u180e\u115f\u3164\u202e\ufeff\ufff9\U000e0041"


def test_every_unseen_character_shows(visit, score, release):
    def mock(row):
        return "\t" + text_of(row["expected_state"] | {"note": "".join(f"短{one}👩" for one in UNSEEN) + "\u200b" * 40})

    page = visit(score(release("build", "patch-contracts"), {"mock\u200d": mock, "other": right}))
    codes = [f"U+{ord(one):04X}" for one in f"\t{UNSEEN}"]
    assert texts(page, "#response .unseen") == [*codes, "U+200B ×40"]
    assert "U+200D" in page.inner_text("#leaderboard") and "U+200D" in page.text_content("#run")
    assert not re.search(f"[{UNSEEN}]", page.text_content("main"))


def test_hostile_text_stays_text(visit, score, release):
    hostile = "</script><!--<script><img src=x onerror=alert(1)>&amp;{{ data }}'\"`${alert(2)}"

    def mock(row):
        answer = {"constructor": hostile, "route": {"toString": [hostile]}}
        return {"response": json.dumps(answer), "finish_reason": hostile, "model": hostile}

    page = visit(score(release("build", "patch-contracts"), {"a 1": mock, "a 2": mock}), f"#mistake={hostile}")
    page.click("#clear")
    for place in ["#leaderboard", "#pairs", "#headlines", "#detail h4 >> nth=1"]:
        assert hostile in page.text_content(place)
    assert json.loads(page.text_content("#response"))["constructor"] == hostile
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


@pytest.mark.parametrize("reply", ["text", "choice"])
def test_a_reply_that_is_not_json_stands_beside_its_target(visit, score, release, reply):
    built = release("build", Path(__file__).parent / "../scorers/words", f"--reply={reply}")
    target = built.row("has-ru")["target"]
    wrong = {"Да": "Нет", "(A)": "(B)", "(B)": "(A)"}[target]
    report = score(built, {"wrong": lambda _: wrong, "right": lambda row: row["target"]})
    page = visit(report)
    cell(page, "has-ru", "wrong").click()
    assert texts(page, "#detail h3 > span") == ["has-ru", "value"]
    assert texts(page, "#response, #target, #expected") == [wrong, target, '{"answer": true}']
