"""Errors and warnings follow the unsaved text of each kind of file."""

import shutil

from lsprotocol import types

ZH = "templates/zh.yaml"


async def test_an_error_comes_and_goes_with_the_unsaved_text(editor):
    assert await editor.checked("scenarios.scn") == []
    editor.replace("scenarios.scn", '"Ann", black', '"Ann", blak')
    (error,) = await editor.checked("scenarios.scn")
    assert editor.under("scenarios.scn", error.range) == "blak"
    assert error.severity == types.DiagnosticSeverity.Error
    assert "did you mean `black`?" in error.message
    editor.replace("scenarios.scn", "blak", "black")
    assert await editor.checked("scenarios.scn") == []


async def test_errors_after_a_syntax_error_show_too(editor):
    editor.replace("contract.scn", "let cost = price(tea)", "let cost = = price(tea)")
    editor.replace("contract.scn", "set till += cost", "set tilt += cost")
    editor.replace("contract.scn", "till >= 0", "till >= >= 0")
    await editor.checked("contract.scn")
    assert sorted(marked for marked, _ in editor.faults("contract.scn")) == ["=", ">", "tilt"]


async def test_an_edit_to_the_contract_marks_a_file_that_is_not_open(editor):
    editor.replace("contract.scn", "green, black", "green, red")
    await editor.checked("contract.scn")
    assert [marked for marked, _ in editor.faults("scenarios.scn")] == ["black"]


async def test_a_wrong_expectation_is_an_error(editor):
    editor.replace("scenarios.scn", "till: 8", "till: 9")
    (error,) = await editor.checked("scenarios.scn")
    assert "8" in error.message and "9" in error.message


async def test_a_phrasebook_is_checked(editor):
    editor.replace(ZH, "挂出🪧{{ notice }}", "挂出🪧{{ notise }}")
    (error,) = await editor.checked(ZH)
    assert "notise" in editor.under(ZH, error.range)
    assert "did you mean `notice`?" in error.message


async def test_the_settings_are_checked(editor):
    editor.replace("suite.yaml", "base: two-cups", "base: two-caps")
    (error,) = await editor.checked("suite.yaml")
    assert editor.under("suite.yaml", error.range) == "two-caps"


async def test_a_warning_has_its_kind(editor):
    editor.replace("contract.scn", "  invariant", "  fn spare() -> int = 1\n  enum Unused { one }\n  invariant")
    editor.replace(ZH, "屋里很安静。", "The room is quiet.")
    await editor.checked(ZH)
    warnings = [one for file in editor.texts for one in editor.published(file)]
    assert warnings and {one.severity for one in warnings} == {types.DiagnosticSeverity.Warning}
    assert all(one.code for one in warnings)


async def test_closing_a_file_drops_its_unsaved_text(editor):
    editor.replace("contract.scn", "green, black", "green, red")
    assert await editor.checked("scenarios.scn") != []
    editor.close("contract.scn")
    assert await editor.checked("scenarios.scn") == []


async def test_places_hold_with_a_byte_order_mark_and_windows_line_ends(editor):
    first_line = '\ufeffscenario one { family basic; hang("早🌅"); pour("Bo", grean) }\n'
    editor.write(
        "scenarios.scn", (first_line + editor.text("scenarios.scn").replace("black", "blak")).replace("\n", "\r\n")
    )
    await editor.checked("scenarios.scn")
    assert [marked for marked, _ in editor.faults("scenarios.scn")] == ["grean", "blak"]


async def test_a_new_file_is_part_of_its_suite_before_it_is_saved(editor):
    editor.write("more.scn", 'scenario more {\n  family basic\n  pour("小明😀", tea)\n}\n')
    await editor.checked("more.scn")
    assert [marked for marked, _ in editor.faults("more.scn")] == ["tea"]


async def test_a_text_with_no_file_is_checked_by_itself(editor):
    editor.write("untitled:1", 'contract c {\n  state { sign: text = "茶🍵", n: itn = 0 }\n}\n')
    await editor.checked("untitled:1")
    assert [marked for marked, _ in editor.faults("untitled:1")] == ["itn"]


async def test_a_suite_is_found_through_a_link_and_from_books_that_lie_outside_it(editor):
    shutil.move(editor.folder / "templates", editor.folder.parent / "books")
    with (editor.folder / "suite.yaml").open("a") as settings:
        settings.write("phrasebooks: ../books\n")
    (editor.folder.parent / "link").symlink_to(editor.folder.parent / "books")
    editor.folder = editor.folder.parent
    editor.replace("link/zh.yaml", "{{ notice }}", "{{ notise }}")
    assert len(await editor.checked("link/zh.yaml")) == 1


async def test_other_yaml_is_left_alone(editor):
    editor.write("ci.yaml", "jobs: [")
    await editor.checked("suite.yaml")
    assert editor.published("ci.yaml") == []
    assert await editor.hover("ci.yaml", "jo¦bs") is None
