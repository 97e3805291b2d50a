import itertools
import os

import pytest

import scenc
from support import WALK, answer

HUGE = 10**5000
NO_NUMBERS = [True, 1.0, "1", b"1", object(), -1, HUGE, -HUGE]
NO_NAMES = [5, HUGE, b"en", "", "a\0b", "\ud800", object()]
NO_PATHS = [*NO_NAMES, None, ["a"]]

DRAWING = {
    "seed": [*NO_NUMBERS, None, 2**128],
    "steps": [*NO_NUMBERS, 0, 100_001, (), (3,), (1, 2, 3), (5, 2), (0, 2), (1, None), (True, 2), range(2, 5)],
    "level": [*NO_NAMES, "unknown"],
    "relevant": [*NO_NUMBERS, 13],
    "expose": [*NO_NAMES, "unknown", ["unknown"], [5], [None], {"a": 1}],
    "balance": [0, 1, "no"],
    "deliver": [*NO_NAMES, "chat", "tools"],
    "steps_per_turn": [*NO_NUMBERS, 0, 2],
    "calls_per_turn": [*NO_NUMBERS, 0, 5],
    "system": [0, 1, "yes"],
    "shots": [*NO_NUMBERS, 10**6],
}
DATASET = {
    **DRAWING,
    "size": [*NO_NUMBERS, 2**63],
    "language": [*NO_NAMES, "fr", ["en"]],
    "split": [*NO_NAMES, None, "validation"],
}


def assert_refused(call, values, word=""):
    for position, value in enumerate(values):
        try:
            call(value)
        except scenc.Error as error:
            message = str(error)
        else:
            pytest.fail(f"value {position} was accepted")
        assert word in message, position
        assert len(message.encode()) < 2000


@pytest.mark.parametrize("name", DATASET)
def test_dataset(walk, name):
    assert_refused(lambda value: walk.dataset(**{name: value}), DATASET[name])


@pytest.mark.parametrize("name", [*DRAWING, "count"])
def test_generate(walk, name):
    values = DRAWING.get(name, [*NO_NUMBERS, None, 0])
    assert_refused(lambda value: walk.generate("out", **{"count": 1, name: value}), values)
    assert os.listdir() == []


def test_a_message_names_the_argument_and_what_it_takes(walk):
    with pytest.raises(scenc.Error) as caught:
        walk.dataset(split="dev")
    assert str(caught.value) == "`split` cannot be `'dev'`\nhelp: expected one of `train`, `test`"


def test_paths(walk, release):
    for call in (scenc.load, scenc.open_release, release.score):
        assert_refused(call, [*NO_PATHS, "missing", "x" * 500])
    assert_refused(walk.build, NO_PATHS, "`out`")
    assert_refused(lambda out: walk.generate(out, count=1), NO_PATHS, "`out`")
    assert_refused(scenc.Suite, ["boxes"], "scenc.load")


def test_sources():
    assert_refused(scenc.from_sources, [None, "text", [("suite.yaml", "")], {}, {"suite.yaml": ""}])
    assert_refused(lambda name: scenc.from_sources({**WALK, name: ""}), [None, *NO_NAMES], "file name")
    assert_refused(lambda text: scenc.from_sources({**WALK, "more.scn": text}), [None, b"", "\ud800", "\0"], "more.scn")


def test_indices(data, monkeypatch):
    assert_refused(data.__getitem__, [True, 1.0, "prompt", None, [1], slice("a", 2), slice(0, 2, 0)])
    monkeypatch.setattr("scenc._arguments.LONGEST_BATCH", 1000)
    assert_refused(data.batch, [None, 3, "12", b"12", [None], [30], [HUGE], itertools.repeat(0), range(10**30)])


def test_items(data, walk):
    item = data[0]
    circular = []
    circular += [circular, circular]
    values = [None, 5, HUGE, "", "{", "\ud800", "\0", b"{}", {1, 2}, float("nan"), {"a": 1}, [[]], circular]
    items = [{**item, name: value} for name in ("initial_state", "steps", "expected_state") for value in values]
    items += [None, 5, "text", [], {}, {**item, "expected_state": data[1]["expected_state"]}, walk.dataset()[0]]
    assert_refused(lambda wrong: data.judge(wrong, "{}"), items)


def test_judging(data):
    item = data[0]
    assert_refused(lambda text: data.judge(item, text), [None, b"{}", 5, item["expected_state"]], "reply")
    assert_refused(lambda read: data.judge(item, "{}", read=read), [*NO_NAMES, None, "lenient"], "`read`")
    assert_refused(lambda partial: data.judge(item, "{}", partial=partial), [None, 1, "yes"], "`partial`")
    assert_refused(lambda texts: data.judge_batch([item], texts), [None, "x", [], ["{}", "{}"]], "`texts`")
    assert_refused(lambda items: data.judge_batch(items, ["{}"]), [None, item], "`items`")


def test_scoring(release):
    right = {item["id"]: answer(item) for item in release}
    first = next(iter(right))
    assert_refused(release.score, [[], {}, [5], [{}], [{"id": first}], ["a.jsonl", {"id": first}], {5: "{}"}])
    assert_refused(lambda text: release.score({**right, first: text}), [5, HUGE, b"{}", {}, 1.5], "`response`")
    assert_refused(lambda read: release.score(right, read=read), [None, "lenient"], "`read`")
    assert_refused(lambda language: release.score(right, language=language), [*NO_NAMES, "fr"], "`language`")


def test_parquet(data, walk):
    pytest.importorskip("pyarrow")
    assert_refused(data.to_parquet, NO_PATHS, "`path`")
    assert_refused(lambda rows: data.to_parquet("out", rows_per_file=rows), [*NO_NUMBERS, 0], "`rows_per_file`")
    assert_refused(lambda client: data.to_parquet("out", client=client), ["scheduler", 2], "`client`")
    assert_refused(lambda size: walk.dataset(size=size).to_parquet("out", rows_per_file=1), [2**62], "files")
    assert os.listdir() == []
