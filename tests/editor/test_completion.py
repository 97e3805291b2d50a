"""What is offered in a line that is still being typed."""

import pytest

from editor import CURSOR

ZH = "templates/zh.yaml"
STEP = ("scenarios.scn", 'pour("Ann", black) @polite')
STATEMENT = ("contract.scn", "set till += cost }")
PHRASING = (ZH, "{{ notice }}")


@pytest.mark.parametrize(
    ("spot", "typed", "wanted", "unwanted"),
    [
        (STEP, "p¦", "pour hang ask remark", "price set"),
        (STEP, 'pour("小明😀", ¦', "green black", "till pour"),
        (STEP, 'pour("小明😀", gr¦)', "green", "till"),
        (STEP, "ask ¦", "has_cup", "pour"),
        (STEP, 'pour("Ann", black) @¦', "polite", "pour"),
        (STEP, 'pour("Ann", black) s¦', "say", "pour"),
        (STEP, "remark ¦", "quiet", "pour"),
        (STEP, 'pour("Ann", black) say { ¦', "en zh", "pour"),
        (STEP, 'pour("Ann", black) say { zh: "🍵{{ ¦', "guest tea state", "notice"),
        (STEP, "expect { ¦", "till cups", "pour"),
        (STATEMENT, "set ¦ }", "till cups sign", "pour"),
        (STATEMENT, "set till += ¦ }", "cost guest till price len", "notice"),
        (STATEMENT, "set till += price(cups[guest].¦) }", "guest tea", "till"),
        (STATEMENT, "for kind in ¦ }", "Tea cups", "Cup"),
        (STATEMENT, "for cup ¦ }", "in", "till"),
        (STATEMENT, "¦ }", "let set if return", "op"),
        (("contract.scn", 'text = "茶🍵"'), 'text = "茶🍵", last: ¦', "Tea Cup Guest int list", "pour"),
        (("contract.scn", "  invariant"), "  ¦\n  invariant", "op fn tool mistake", "let"),
        (("contract.scn", "breaks paying"), "breaks ¦", "paying", "till"),
        (("contract.scn", "breaks paying"), "b¦", "breaks", "till"),
        (PHRASING, "{{ ¦", "notice state first", "guest"),
        (PHRASING, "{{ state.¦ }}", "till cups sign", "notice"),
        (PHRASING, "{{ notice | ¦ }}", "bare listed", "notice"),
        (PHRASING, "{% for cup in state.cups %}{{ cup.¦", "guest tea", "till"),
        (PHRASING, "{{ notice }}\n  ¦", "pour hang", "has_cup"),
        (PHRASING, "{{ notice }}\nre¦", "remarks replies", "pour"),
        (PHRASING, "{{ notice }}\nreplies:\n  ¦", "yes no questions", "pour"),
        (PHRASING, "{{ notice }}\nconversation:\n  ¦", "task closing", "pour"),
        (PHRASING, "{{ notice }}\nnotation:\n  ¦", "date clock", "pour"),
        (PHRASING, '{{ notice }}\nlayout: "🍵{{ ¦', "preamble instruction", "notice"),
        ((ZH, '{{ tea | bare }}", name'), '{{ ¦ }}", name', "guest tea", "notice"),
        ((ZH, "on_request: true}"), "¦}", "when on_request", "guest"),
        ((ZH, "black: 红茶}"), "¦}", "black", "pour"),
        (("suite.yaml", "levels:"), "d¦\nlevels:", "deliver description", "tools"),
        (("suite.yaml", "levels:"), "deliver: ¦\nlevels:", "prompt turns tools", "json"),
        (("suite.yaml", "{name: 换人, base: two-cups, transform: rename}"), "base: ¦", "two-cups asked", "rename"),
        (("suite.yaml", "base: two-cups, transform: rename}"), "base: ¦", "two-cups asked", "rename"),
        (("suite.yaml", "rename}"), "¦}", "rename swap", "asked"),
        (("suite.yaml", "[free-refill]}"), "[¦]}", "free-refill", "steps"),
    ],
)
async def test_offers_fit_the_place(editor, spot, typed, wanted, unwanted):
    file, old = spot
    before = editor.text(file)[: editor.text(file).index(old)]
    editor.replace(file, old, typed)
    labels = {item.label for item in await editor.completions(file, before + typed)}
    assert set(wanted.split()) <= labels
    assert not set(unwanted.split()) & labels


async def test_an_offer_replaces_the_word_that_was_begun(editor):
    editor.replace("scenarios.scn", "black)", "bl)")
    items = await editor.completions("scenarios.scn", f'"Ann", bl{CURSOR}')
    editor.edit("scenarios.scn", [item.text_edit for item in items if item.label == "black"])
    assert editor.text("scenarios.scn") == (editor.folder / "scenarios.scn").read_text()


@pytest.mark.parametrize(
    ("file", "place"), [("contract.scn", "// Serves ¦one"), ("scenarios.scn", "你好¦😀"), (ZH, "挂出¦🪧")]
)
async def test_nothing_is_offered_in_comments_and_prose(editor, file, place):
    assert not await editor.completions(file, place)
