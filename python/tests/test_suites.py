import pickle
import warnings
from pathlib import Path

import pytest

import scenc
from support import LAMPS, SHIPPED, WALK, answer, run_python, run_scenc, write_suite


@pytest.mark.parametrize("name", SHIPPED)
def test_every_level_of_a_shipped_suite_gives_items_that_pass(name):
    suite = scenc.load(name)
    assert (suite.name, suite.levels) == (name, ["easy", "medium", "hard"])
    assert suite.languages == ["en", "zh", "mixed"]
    lengths = []
    for level in suite.levels:
        item = suite.dataset(level=level)[0]
        assert suite.judge(item, answer(item)).verdict == "pass"
        lengths.append(len(item["steps"]))
    assert lengths == sorted(set(lengths))


def test_a_folder_and_its_sources_give_the_same_suite(walk):
    loaded = scenc.load(write_suite(Path("walk"), WALK))
    assert (loaded.name, loaded.version, loaded.levels) == ("walk", "1.0.0", ["short", "long"])
    assert list(loaded.dataset(size=5)) == list(walk.dataset(size=5))


def test_a_fault_has_the_compilers_message():
    broken = {**WALK, "contract.scn": WALK["contract.scn"].replace("set x", "set y")}
    with pytest.raises(scenc.Error, match=r"(?s)`y`.*contract\.scn:4"):
        scenc.from_sources(broken)
    with pytest.raises(scenc.Error, match=r"(?s)no suite `nowhere`.*`boxes`"):
        scenc.load("nowhere")


def test_warnings_point_at_the_caller_and_are_not_repeated_by_unpickling():
    renamed = 'scenario renamed { family flips; flip("den") }'
    with pytest.warns(scenc.ScencWarning, match="renamed") as caught:
        suite = scenc.from_sources({**LAMPS, "more.scn": renamed})
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        assert pickle.loads(pickle.dumps(suite)).name == "lamps"


def test_importing_scenc_imports_only_the_standard_library():
    printed = run_python("""
        import sys
        before = set(sys.modules)
        import scenc, scenc.trl, scenc.verl
        print(*{name.partition(".")[0] for name in set(sys.modules) - before} - sys.stdlib_module_names)
    """)
    assert printed.split() == ["scenc"]


def test_a_missing_library_names_its_extra():
    printed = run_python("""
        import importlib, sys
        sys.modules.update(dict.fromkeys(["pyarrow", "pandas", "datasets", "reasoning_gym", "verifiers"]))
        import scenc, scenc.trl, scenc.verl
        data = scenc.load("patch-contracts").dataset(size=1)
        for call in [
            data.to_arrow,
            lambda: data.to_parquet("rows.parquet"),
            data.to_pandas,
            data.to_datasets,
            lambda: scenc.trl.dataset(data),
            lambda: scenc.verl.to_parquet(data, "rows.parquet"),
            lambda: importlib.import_module("scenc.reasoning_gym"),
            lambda: importlib.import_module("scenc.verifiers"),
        ]:
            try:
                call()
            except scenc.Error as error:
                print(str(error).partition("with its `")[2].partition("`")[0])
    """)
    assert printed.split() == ["parquet", "parquet", "pandas", "datasets", "trl", "verl", "reasoning-gym", "verifiers"]


def test_the_command_has_the_packages_version_and_the_usual_exit_statuses():
    assert run_scenc("--version").stdout.split()[:2] == ["scenc", scenc.__version__]
    assert run_scenc("check", "nowhere").returncode == 1
    assert run_scenc("--no-such-flag").returncode == 2
