from collections import Counter
from itertools import islice

import pytest

import scenc
from support import LAMPS, parsed, settings


def calls(item):
    return [step for step in item["steps"] if step["op"] != "ask"]


def test_an_item_has_the_fields_of_a_row_and_its_steps(data):
    item = data[0]
    assert list(item) == [
        *("id", "pair_id", "family", "instruction_language", "contract_language", "preamble"),
        *("initial_state", "instruction", "prompt", "expected_state", "steps"),
    ]
    assert item["id"] == item["pair_id"] + "-en"
    assert len(item["steps"]) == len(item["expected_state"]["decisions"]) == 6


def test_an_item_depends_on_neither_the_size_nor_the_order_of_asking(data):
    items = list(data)
    endless = scenc.load("reservation-replay").dataset(seed=1, steps=(6, 6))
    assert [endless[index] for index in reversed(range(30))] == items[::-1]
    assert list(islice(endless, 30)) == items
    assert endless.batch([7, 3, 7]) == data.__getitems__([7, 3, 7]) == [items[7], items[3], items[7]]


def test_changing_an_item_does_not_change_the_dataset(data):
    data[0]["steps"].clear()
    assert len(data[0]["steps"]) == 6


def test_brackets_in_a_text_are_not_taken_for_objects():
    contract = r"""
        contract notes {
          record Note { title: text, lines: list<text> unordered }
          state { notes: list<Note> = [] }
          op jot(title: text, line: text) { add notes { title, lines: [line, title] } }
          generate {
            pool title = ["{", "}", "[", "]}", "\\", "好{", "{\"op\": \"jot\", \"args\": {"]
            pool line = ["{}", "}{", "[{", "plain"]
            1: jot(any, any)
          }
        }
        scenario once { family notes; jot("a", "b") }
    """
    wording = 'rules: {jotting: Jotting adds a note.}\noperations: {jot: "jot {{ title }} with {{ line }}"}'
    files = {"suite.yaml": settings("notes"), "contract.scn": contract, "templates/en.yaml": wording}
    notes = scenc.from_sources(files).dataset(size=100, steps=4)
    assert list(notes) == [parsed(row) for row in notes.to_arrow().to_pylist()]


def test_near_seeds_share_nothing(reservations):
    seeds = [0, 1, 2, 2**64, 2**128 - 1]
    ids = {item["id"] for seed in seeds for item in reservations.dataset(size=10, seed=seed, steps=5)}
    assert len(ids) == 50


def test_languages_word_the_same_problem(reservations, data):
    chinese = reservations.dataset(seed=1, steps=6, language="zh")[3]
    assert chinese["id"] == data[3]["pair_id"] + "-zh"
    assert chinese["expected_state"] == data[3]["expected_state"]
    assert chinese["prompt"] != data[3]["prompt"]


def test_indices_and_slices_work_as_on_a_list(data):
    items = list(data)
    assert len(data) == len(items) == 30
    for index in [-1, -30, slice(2, 5), slice(None, None, -7), slice(-3, None), slice(28, 10**30), slice(5, 2)]:
        assert data[index] == items[index]
    assert data.batch([]) == []


def test_numpys_integers_are_integers(reservations, data):
    numpy = pytest.importorskip("numpy")
    same = reservations.dataset(size=numpy.int32(30), seed=numpy.uint64(1), steps=numpy.int8(6))
    assert same[numpy.int64(-2)] == data[28]
    assert same.batch(numpy.arange(3)) == data[:3]
    for wrong in (numpy.arange(3), numpy.float64(1), numpy.True_):
        with pytest.raises(scenc.Error, match="whole number"):
            data[wrong]


@pytest.mark.parametrize("index", [30, -31, 2**64, pytest.param(10**5000, id="huge")])
def test_an_index_out_of_range_is_also_an_index_error(data, index):
    with pytest.raises(IndexError, match="has 30 items") as caught:
        data[index]
    assert isinstance(caught.value, scenc.Error)


def test_an_endless_dataset_has_no_end(walk):
    endless = walk.dataset(steps=3)
    assert endless
    assert endless[2**64 - 2 : 2**65] == [endless[2**64 - 2], endless[2**64 - 1]]
    assert endless[2::-1] == endless[:3][::-1]
    with pytest.raises(TypeError, match="endless") as caught:
        len(endless)
    assert isinstance(caught.value, scenc.Error)
    for index in [-1, 2**64, slice(3, None), slice(-3, 5), slice(0, -1), slice(None, 3, -1)]:
        with pytest.raises(scenc.Error, match="endless"):
            endless[index]


def test_an_empty_dataset_is_false(walk):
    empty = walk.dataset(size=0)
    assert not empty
    assert list(empty) == []


def test_arguments_override_a_level(walk):
    def lengths(**arguments):
        return {len(calls(item)) for item in walk.dataset(size=30, **arguments)}

    assert lengths() == {12}
    assert lengths(level="short") == {2, 3}
    assert lengths(level="long") == {9}
    assert lengths(level="long", steps=(4, 5)) == {4, 5}


@pytest.mark.parametrize("split", ["train", "test"])
def test_answers_are_balanced(walk, split):
    answers = Counter(item["expected_state"]["answer"] for item in walk.dataset(size=100, steps=4, split=split))
    assert 40 <= answers[True] <= 60


def test_balance_can_be_turned_off(walk):
    answers = Counter(item["expected_state"]["answer"] for item in walk.dataset(size=100, steps=4, balance=False))
    assert answers[True] < 20


def test_splits_share_no_problem_in_a_small_space_whatever_the_names_and_seeds():
    def pattern(item):
        lamps = [step["args"]["lamp"] for step in item["steps"]]
        return tuple(map(lamps.index, lamps))

    def drawn(split):
        return [item for seed in (1, 2) for item in suite.dataset(size=300, seed=seed, steps=5, split=split)]

    suite = scenc.from_sources(LAMPS)
    train = drawn("train")
    test = drawn("test")
    train_patterns = set(map(pattern, train))
    test_patterns = set(map(pattern, test))
    assert train_patterns.isdisjoint(test_patterns)
    # Nearly all of the space was drawn, and under many names, so a leak would have shown.
    assert len(train_patterns | test_patterns) >= 48
    assert len({item["id"] for item in test}) > 10 * len(test_patterns)


def test_a_space_too_small_for_both_splits_is_refused():
    suite = scenc.from_sources(LAMPS)
    with pytest.raises(scenc.Error, match="too small"):
        for split in ("train", "test"):
            suite.dataset(steps=1, split=split)
