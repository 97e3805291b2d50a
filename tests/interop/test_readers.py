"""datasets, pandas, duckdb and mlcroissant return every value exactly."""

import json
import re

import datasets
import mlcroissant
import pytest
from huggingface_hub import DatasetCard

from conftest import COMMANDS
from support import HARD, HERE, PROMPTED, SHIPPED, WORDED, fenced, read_jsonl, run

EVERY_RELEASE = [*SHIPPED, *HARD, *COMMANDS, "nulls"]
STRUCTURED = ("initial_state", "expected_state", "turns", "messages")

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning:rdflib")


@pytest.fixture(autouse=True)
def private_cache(monkeypatch, tmp_path):
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "cache")


def assert_exact(found: list[dict], expected: list[dict], *, states_are_text: bool) -> None:
    """Compares JSON text, since Python takes True for 1 and 1.0 for 1."""
    assert len(found) == len(expected) > 0
    for row, wanted in zip(found, expected, strict=True):
        if states_are_text:
            row = row | {name: json.loads(row[name]) for name in STRUCTURED if name in row}
        assert json.dumps(row) == json.dumps(wanted)


def run_from_card(release, module: str, monkeypatch) -> dict:
    """Runs the card's lines for one reader, and gives the variables that they set."""
    blocks = fenced(release.folder / "README.md", "python")
    (block,) = [block for block in blocks if re.search(rf"^(from|import) {module}\b", block, re.MULTILINE)]
    monkeypatch.chdir(release.folder)
    exec(block, variables := {})
    return variables


@pytest.mark.parametrize("name", EVERY_RELEASE)
def test_datasets(releases, name, monkeypatch):
    release = releases(name)
    says_text = "**JSON text**" in (release.folder / "README.md").read_text("utf-8")
    by_path = datasets.load_dataset(str(release.folder), split=release.manifest["split"])
    for rows in (by_path, run_from_card(release, "datasets", monkeypatch)["rows"]):
        assert_exact(list(rows), release.rows, states_are_text=says_text)


@pytest.mark.parametrize("name", EVERY_RELEASE)
def test_pandas(releases, name, monkeypatch):
    release = releases(name)
    variables = run_from_card(release, "pandas", monkeypatch)
    assert_exact(variables["rows"].to_dict("records"), release.rows, states_are_text=False)
    assert ("cells" in variables) == any(release.folder.glob("*.csv"))
    if "cells" in variables:
        assert_exact(variables["cells"].to_dict("records"), release.rows, states_are_text=True)


@pytest.mark.parametrize("name", EVERY_RELEASE)
def test_duckdb(releases, name, monkeypatch):
    release = releases(name)
    table = run_from_card(release, "duckdb", monkeypatch)["rows"]
    rows = [dict(zip(table.columns, row, strict=True)) for row in table.fetchall()]
    assert_exact(rows, release.rows, states_are_text=True)


@pytest.mark.parametrize(
    ("name", "file"),
    [
        ("nested", "null.jsonl"),
        ("nulls", "null.jsonl"),
        ("dates", "dates.csv"),
        ("shapes", "shapes.csv"),
        ("empty", "empty.flat.jsonl"),
        ("generated-dates", "dates.flat.jsonl"),
    ],
)
def test_the_hard_releases_cover_each_layout(releases, name, file):
    card = DatasetCard.load(releases(name).folder / "README.md")
    assert card.data["configs"][0]["data_files"][0]["path"] == file


def test_the_lines_in_the_manual(releases, monkeypatch):
    monkeypatch.chdir(HERE / "../..")
    exec(fenced(HERE / "../../docs/interop.md", "python")[0], variables := {})
    assert_exact(variables["cells"].to_dict("records"), releases("patch-contracts").rows, states_are_text=True)
    assert len(variables["rows"]) == len(variables["cells"])


def test_the_front_matter_keeps_text_as_text(releases):
    release = releases("nested")
    data = DatasetCard.load(release.folder / "README.md").data
    assert data.pretty_name == release.manifest["title"]
    assert (data.license, data["license_name"]) == ("other", "ours-all-rights-reserved")
    assert not any("SystemExit" in block for block in fenced(release.folder / "README.md", "python"))


@pytest.mark.parametrize("name", [*SHIPPED, *HARD, *WORDED, "varied", "tools", "shots"])
def test_croissant(releases, name, tmp_path):
    release = releases(name)
    release.export("croissant", tmp_path / "out")
    dataset = mlcroissant.Dataset(tmp_path / "out/croissant.json")
    rows = [
        {column: record[f"rows/{column}"].decode() for column in release.rows[0]} for record in dataset.records("rows")
    ]
    assert_exact(rows, release.rows, states_are_text=True)
    assert dataset.metadata.name == release.name


@pytest.mark.parametrize("name", [*PROMPTED, *HARD, *WORDED])
def test_chat(releases, name, tmp_path):
    release = releases(name)
    release.export("chat", tmp_path / "out")
    loaded = datasets.Dataset.from_json(str(tmp_path / "out/messages.jsonl"))
    for example, row in zip(loaded, release.rows, strict=True):
        answer = row.get("target") or json.dumps(row["expected_state"], ensure_ascii=False)
        messages = [{"role": "user", "content": row["prompt"]}, {"role": "assistant", "content": answer}]
        assert example == {"messages": messages}


def test_chat_with_tools(releases, tmp_path):
    releases("tools").export("chat", tmp_path / "out")
    file = tmp_path / "out/messages.jsonl"
    assert list(datasets.Dataset.from_json(str(file))) == read_jsonl(file)


@pytest.mark.parametrize(("target", "shown"), [("croissant", "rows/expected_state"), ("chat", "num_rows: 16")])
def test_the_stated_command_reads_the_export(releases, target, shown, tmp_path):
    command = releases("nested").export(target, tmp_path / "out")
    assert shown in run(command, tmp_path / "out", HF_HOME=str(tmp_path / "cache")).stdout
