import json
import pickle
from itertools import islice

import pytest

import scenc

reasoning_gym = pytest.importorskip("reasoning_gym")
adapter = pytest.importorskip("scenc.reasoning_gym")


def test_entries_are_the_items_of_the_dataset(reservations, data):
    assert adapter.register(reservations) == "scenc_reservation_replay"
    entries = list(reasoning_gym.create_dataset("scenc_reservation_replay", size=30, seed=1, steps=6))
    assert [entry["question"] for entry in entries] == [item["prompt"] for item in data]
    assert [json.loads(entry["answer"]) for entry in entries] == [item["expected_state"] for item in data]
    assert json.loads(json.dumps(entries)) == entries


def test_a_text_that_merely_holds_the_answer_earns_nothing():
    dataset = adapter.create_dataset("boxes", size=1, seed=1, steps=3)
    entry = dataset[0]
    right = entry["answer"]
    replies = [right, f"It is {right}.", f'{right} or {{"answer": ["x"]}}', f"[{right}, 1]", "", None]
    assert [dataset.score_answer(reply, entry) for reply in replies] == [1, 1, 0, 0, 0, 0]
    assert reasoning_gym.get_score_answer_fn(entry["metadata"]["source_dataset"])(right, entry) == 1
    strict = adapter.create_dataset("boxes", size=1, seed=1, steps=3, read="strict")
    assert strict.score_answer(replies[1], entry) == 0


def test_it_mixes_with_other_datasets(walk):
    from reasoning_gym.composite import DatasetSpec

    specs = [DatasetSpec(adapter.register(walk), 1, {"steps": 3, "size": 1}), DatasetSpec("leg_counting", 1, {})]
    mixed = reasoning_gym.create_dataset("composite", size=20, seed=1, datasets=specs)
    assert {entry["metadata"]["source_dataset"] for entry in mixed} == {"scenc_walk", "leg_counting"}
    assert {mixed.score_answer(entry["answer"], entry) for entry in mixed} == {1}


def test_levels_are_a_curriculum(walk):
    from reasoning_gym.coaching.curriculum_config import CurriculumAttributeConfig, CurriculumExperimentConfig
    from reasoning_gym.coaching.experiment import CurriculumExperiment

    def moves():
        entry = experiment.get_dataset_entry(0)
        assert experiment.score_answer_with_id(entry["answer"], entry["metadata"]["entry_id"]) == 1
        return entry["question"].lower().count("move by")

    name = adapter.register(walk)
    config = CurriculumExperimentConfig({name: CurriculumAttributeConfig({"level": 0})})
    experiment = CurriculumExperiment("walking", config, size=5, seed=1)
    assert moves() in (2, 3)
    experiment.update_difficulty(name, "increment")
    assert moves() == 9
    assert len(experiment.score_board.aggregate()[name].scores) == 2


def test_it_pickles_and_reseeds(walk):
    from reasoning_gym.dataset import ReseedingDataset

    dataset = adapter.create_dataset(walk, size=3)
    assert list(pickle.loads(pickle.dumps(dataset))) == list(dataset)
    assert len({entry["question"] for entry in islice(ReseedingDataset(dataset, chunk_size=2), 6)}) == 6


def test_wrong_arguments_are_refused(walk):
    with pytest.raises(scenc.Error, match="already has"):
        adapter.register(walk, "leg_counting")
    for config in ({"size": -1}, {"read": "lenient"}, {"steps": 0}, {"seed": "1"}, {"colour": "red"}):
        with pytest.raises(scenc.Error, match=next(iter(config))):
            adapter.create_dataset(walk, **config)
    with pytest.raises(scenc.Error, match="`entry`"):
        adapter.create_dataset(walk).score_answer("{}", {})


def test_what_one_question_cannot_hold_is_refused(cloakroom):
    with pytest.raises(scenc.Error, match="cannot play conversations"):
        scenc.reasoning_gym.create_dataset(cloakroom)
    with pytest.raises(scenc.Error, match="no system message or examples"):
        scenc.reasoning_gym.create_dataset(cloakroom, deliver="prompt", shots=1)
    gym = scenc.reasoning_gym.create_dataset(cloakroom, deliver="prompt", steps=3)
    assert gym.score_answer(gym[0]["answer"], gym[0]) == 1
