"""Hints, hover, definitions, references and the outline."""

import pytest
from lsprotocol import types

EN, ZH = "templates/en.yaml", "templates/zh.yaml"
AFTER_EMOJI = 'hang("你好😀"); po¦ur'


async def test_each_step_has_its_result_and_its_change(editor):
    hints = await editor.hints("scenarios.scn")
    assert hints[:3] == [
        ('pour("小明", green)', '→ 3; till: 0 -> 3; cups["小明"]: added { guest: "小明", tea: green }'),
        ('hang("你好😀")', 'sign: "茶🍵" -> "你好😀"'),
        (
            'hang("你好😀"); pour("Ann", black) @polite',
            '→ 5; till: 3 -> 8; cups["Ann"]: added { guest: "Ann", tea: black }',
        ),
    ]
    assert hints[-1] == ('ask has_cup("Bo")', "→ true")


async def test_hints_follow_an_unsaved_contract_even_where_an_expectation_fails(editor):
    editor.replace("contract.scn", "{ 3 } else", "{ 4 } else")
    assert (await editor.hints("scenarios.scn"))[0][1].startswith("→ 4; till: 0 -> 4")


async def test_an_error_takes_the_hints_of_its_own_scenario_only(editor):
    editor.replace("scenarios.scn", '"Ann", black)', '"Ann", black')
    assert (await editor.hints("scenarios.scn"))[0][0] == 'hang("早🌅")'


async def test_a_step_shows_its_wording_in_each_language(editor):
    editor.replace(ZH, "请🙏给", "劳驾给")
    shown = await editor.hover("scenarios.scn", AFTER_EMOJI)
    assert "op pour(guest: Guest, tea: Tea) -> int" in shown and "Serves one cup." in shown
    assert 'lease pour black for "Ann"' in shown
    assert '劳驾给"Ann"倒红茶' in shown


async def test_a_fault_in_one_book_leaves_the_wording_of_the_others(editor):
    editor.replace(ZH, "{{ notice }}", "{{ notice")
    shown = await editor.hover("scenarios.scn", AFTER_EMOJI)
    assert "pour black" in shown and "zh  (not worded" in shown


@pytest.mark.parametrize(
    ("file", "place", "expected"),
    [
        ("contract.scn", '"免费🎉" { set ti¦ll', "till: int\n```\n\nWhat the guests have paid."),
        ("contract.scn", '"免费🎉" { set till += co¦st', "cost: int"),
        ("contract.scn", '"茶🍵" and t¦ea', "tea: Tea"),
        ("contract.scn", "table<C¦up", "record Cup { guest: Guest, tea: Tea }"),
        ("contract.scn", "l¦en(", "`len` is built in"),
        ("scenarios.scn", "scenario as¦ked", "true"),
        (ZH, "挂出🪧{{ no¦tice", "notice: text"),
        (ZH, "opera¦tions", "The phrasings of each operation"),
        ("suite.yaml", "vari¦ants", "The variants that `build` adds"),
        ("suite.yaml", "换人, base: two¦-cups", '"till": 8'),
    ],
)
async def test_hover_says_what_a_name_is(editor, file, place, expected):
    assert expected in await editor.hover(file, place)


@pytest.mark.parametrize(
    ("file", "place", "expected"),
    [
        ("scenarios.scn", AFTER_EMOJI, [("contract.scn", 18, "pour"), (EN, 4, "pour"), (ZH, 5, "pour")]),
        ("scenarios.scn", "@pol¦ite", [(EN, 6, "polite"), (ZH, 7, "polite")]),
        ("scenarios.scn", '"早🌅"); remark qu¦iet', [(EN, 13, "quiet"), (ZH, 12, "quiet")]),
        ("scenarios.scn", "🍵给{{ gu¦est", [("contract.scn", 18, "guest")]),
        ("contract.scn", '"免费🎉" { set till += co¦st', [("contract.scn", 19, "cost")]),
        ("contract.scn", "breaks pay¦ing", [(EN, 2, "paying"), (ZH, 2, "paying")]),
        (ZH, "请问🤔{{ w¦ho", [("contract.scn", 15, "who")]),
        (ZH, "绿茶🍃, bl¦ack", [("contract.scn", 3, "black")]),
        ("suite.yaml", "入门: {steps: 2..4, expose: [free¦-refill", [("contract.scn", 28, "free-refill")]),
        ("suite.yaml", "[en, z¦h]", [(ZH, 1, "")]),
    ],
)
async def test_a_name_leads_to_its_definition(editor, file, place, expected):
    assert await editor.definitions(file, place) == expected


async def test_references_reach_every_kind_of_file(editor):
    found = await editor.references(ZH, "倒茶🍵：给{{ gu¦est")
    assert {marked for _, _, marked in found} == {"guest"}
    # The record's field of the same name, on line 4, is another thing.
    assert [(file, line) for file, line, _ in found] == [
        *[("contract.scn", line) for line in (18, 20, 20)],
        *[("scenarios.scn", 11)] * 2,
        *[(EN, 5), (EN, 8), (ZH, 6), (ZH, 7)],
    ]
    assert await editor.references("scenarios.scn", "two¦-cups", declaration=False) == [("suite.yaml", 9, "two-cups")]


async def test_the_outline_nests_declarations_and_keys(editor):
    async def outline(file):
        return await editor.client.text_document_document_symbol_async(
            types.DocumentSymbolParams(editor.document(file))
        )

    editor.replace("contract.scn", "fn has_cup(who: Guest)", "fn has_cup(who Guest)")
    (contract,) = await outline("contract.scn")
    names = "Guest Tea Cup till cups sign prices price pour hang never-in-debt free-refill".split()
    assert [editor.under("contract.scn", one.selection_range) for one in contract.children] == names
    assert [one.name for one in await outline("scenarios.scn")] == ["two-cups", "asked"]
    values = (await outline(ZH))[1]
    assert [editor.under(ZH, one.range) for one in values.children] == ["green: 绿茶🍃", "black: 红茶"]
    assert "levels" in [one.name for one in await outline("suite.yaml")]
