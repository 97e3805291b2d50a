"""Rename, formatting and the quick fix. Each edit is applied, and the command then checks the result."""

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

EN, ZH = "templates/en.yaml", "templates/zh.yaml"


def prompts(editor):
    return editor.run("show", ".", "asked")


@pytest.mark.parametrize(
    ("file", "place", "old", "files"),
    [
        ("scenarios.scn", 'hang("你好😀"); po¦ur', "pour(", {"contract.scn", "scenarios.scn", EN, ZH}),
        (ZH, "挂出🪧{{ no¦tice", "notice", {"contract.scn", EN, ZH}),
        ("contract.scn", '"免费🎉" { set till += co¦st', "cost", {"contract.scn"}),
        ("contract.scn", '"免费🎉" { set ti¦ll', "till", {"contract.scn", "scenarios.scn"}),
        ("suite.yaml", "换人, base: two¦-cups", "two-cups", {"suite.yaml", "scenarios.scn"}),
        ("suite.yaml", "[free¦-refill", "free-refill", {"suite.yaml", "contract.scn"}),
        ("scenarios.scn", "@pol¦ite", "polite", {"scenarios.scn", EN, ZH}),
        ("contract.scn", "breaks pay¦ing", "paying", {"contract.scn", EN, ZH}),
    ],
)
async def test_a_rename_reaches_every_use(editor, file, place, old, files):
    await editor.rename(file, place, "renamed")
    assert {name for name, text in editor.texts.items() if "renamed" in text} == files
    assert not any(old in editor.text(name) for name in files if name.endswith(".scn"))
    editor.run("check", ".")


async def test_a_rename_spells_out_a_field_that_was_named_for_its_value(editor):
    await editor.rename(ZH, "倒茶🍵：给{{ gu¦est", "client")
    assert "set cups[client] = { guest: client, tea }" in editor.text("contract.scn")
    assert "🍵给{{ client }}" in editor.text("scenarios.scn")
    editor.run("check", ".")


async def test_a_parameter_may_have_the_name_of_a_template_statement(editor):
    await editor.rename(ZH, "挂出🪧{{ no¦tice", "from")
    await editor.rename(ZH, "挂出🪧{{ fr¦om", "banner")
    assert "hang up {{ banner }}" in editor.text(EN)


async def test_a_rename_reaches_names_that_are_part_of_a_setting(editor):
    editor.replace("suite.yaml", "transform: rename}", 'transform: "rename:Guest"}\nthin: [ignore-pour:50]')
    await editor.rename("contract.scn", "symbol Gu¦est", "Patron")
    await editor.rename("contract.scn", "op po¦ur", "serve")
    assert 'transform: "rename:Patron"}\nthin: [ignore-serve:50]' in editor.text("suite.yaml")
    editor.run("check", ".")


async def test_a_rename_says_where_prose_keeps_the_old_name(editor):
    await editor.rename("contract.scn", "given si¦gn", "board")
    assert "en.yaml:2" in editor.client.messages[0].message


async def test_macros_words_units_and_theme_texts_are_names_too(editor):
    (editor.folder / "templates/shared.jinja").write_text("{% macro framed(x) %}「🪧{{ x }}」{% endmacro %}\n")
    editor.replace(
        "contract.scn", "  symbol", "  quantity Wait { beat / beats = 1 }\n  fn wait() -> Wait = 2 beats\n  symbol"
    )
    for book, verb in [(EN, "hang up "), (ZH, "挂出🪧")]:
        editor.replace(book, verb + "{{ notice }}", verb + "{{ theme.spot }} {{ up.high }} {{ framed(notice) }}")
        added = (
            "macros: '{% from \"shared\" import framed %}'\nwords:\n  up: {high: 高}\nthemes:\n  inn: {spot: 门🚪}\n"
        )
        editor.write(book, editor.text(book) + added)
    before = prompts(editor)
    assert await editor.definitions(ZH, "{{ fra¦med") == [("templates/shared.jinja", 1, "framed")]
    assert await editor.definitions("contract.scn", "2 be¦ats") == [("contract.scn", 2, "beats")]
    assert "spot: 门🚪" in await editor.hover(ZH, "theme.sp¦ot")
    assert [item.label for item in await editor.completions(ZH, "theme.¦spot")] == ["spot"]
    assert [item.label for item in await editor.completions("contract.scn", "2 ¦beats")] == ["beat", "beats"]
    for place, name in [("{{ fra¦med", "boxed"), ("{{ u¦p.", "aloft"), ("theme.sp¦ot", "site")]:
        await editor.rename(ZH, place, name)
    assert "{{ theme.site }} {{ aloft.high }} {{ boxed(notice) }}" in editor.text(EN)
    assert prompts(editor) == before


@pytest.mark.parametrize(
    ("place", "name", "why"),
    [
        ("op ha¦ng", "pour", "would cause an error"),
        ("op ha¦ng", "2x", "cannot be a name"),
        ("let co¦st", "till", "till"),
        ("l¦en(", "size", "does not declare"),
    ],
)
async def test_a_rename_that_would_do_harm_is_refused(editor, place, name, why):
    with pytest.raises(JsonRpcException, match=why):
        await editor.rename("contract.scn", place, name)


async def test_no_rename_is_made_past_a_syntax_error(editor):
    editor.replace("scenarios.scn", 'pour("小明", green)', 'pour("小明" green)')
    with pytest.raises(JsonRpcException, match=r"scenarios\.scn:3"):
        await editor.rename("contract.scn", "op po¦ur", "serve")


async def test_the_name_to_rename_is_marked_first(editor):
    params = types.PrepareRenameParams(**editor.place(ZH, "挂出🪧{{ notice¦"))
    assert editor.under(ZH, (await editor.client.text_document_prepare_rename_async(params)).range) == "notice"


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
async def test_formatting_is_that_of_the_command(editor, line_end):
    untidy = editor.text("scenarios.scn").replace('"你好😀")', '  "你好😀" )').replace("@polite", "@polite//请🙏")
    editor.write("scenarios.scn", untidy)
    editor.run("fmt", "scenarios.scn")
    editor.write("scenarios.scn", untidy.replace("\n", line_end))
    await editor.format("scenarios.scn")
    assert "请🙏" in editor.text("scenarios.scn") and '  "你好' not in editor.text("scenarios.scn")
    assert editor.text("scenarios.scn") == (editor.folder / "scenarios.scn").read_text().replace("\n", line_end)
    assert not await editor.format("scenarios.scn")


async def test_yaml_and_a_file_with_a_syntax_error_are_not_formatted(editor):
    editor.replace("scenarios.scn", "  family basic", "family   basic (")
    assert await editor.format("scenarios.scn") is None
    assert await editor.format(ZH) is None


async def test_a_new_operation_gets_a_key_in_every_book(editor):
    editor.replace(
        "contract.scn", "  op hang", '  op tip(who: Guest, n: int) { if sign != "免费🎉" { set till += n } }\n  op hang'
    )
    fixes = await editor.fixes("contract.scn", "op ti¦p")
    assert "Add `tip` under `operations` in zh.yaml" in fixes
    fix = fixes["Add it to every phrasebook that lacks it"]
    assert fix.diagnostics
    editor.apply(fix.edit)
    assert '  hang: 挂出🪧{{ notice }}\n  tip: "TODO tip {{ who }} {{ n }}"\nquestions:' in editor.text(ZH)
    editor.run("check", ".")


@pytest.mark.parametrize(
    "section", ["", "remarks:\n", "remarks: {}\n", "remarks: {other: 嗯。}", "remarks:\n    other: 嗯。"]
)
async def test_a_key_is_added_to_a_section_of_any_shape(editor, section):
    editor.replace(ZH, "remarks:\n  quiet: 屋里很安静。\n", section)
    (fix,) = (await editor.fixes("scenarios.scn", '"早🌅"); remark qu¦iet')).values()
    editor.apply(fix.edit)
    assert "TODO quiet" in editor.run("show", ".", "asked", "--lang", "zh")


async def test_a_book_that_is_not_there_is_made(editor):
    (editor.folder / ZH).unlink()
    fixes = await editor.fixes("suite.yaml", "[en, z¦h]")
    editor.apply(fixes["Add all 4 missing keys to zh.yaml"].edit)
    assert 'questions:\n  has_cup: "TODO has_cup {{ who }}"\n' in editor.text(ZH)
