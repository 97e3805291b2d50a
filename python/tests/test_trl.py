"""The adapter is called as TRL 1.20 calls it. `python/examples/train_grpo.py` runs the real trainer."""

import json
import pickle
from itertools import islice

import pytest

import scenc
import scenc.trl
from support import STRUCTURED, answer


def call_as_trl(reward, rows, completions):
    columns = {name: [row[name] for row in rows] for name in rows[0] if name != "prompt"}
    prompts = [row["prompt"] for row in rows]
    return reward(prompts=prompts, completions=completions, completion_ids=[], trainer_state=None, **columns)


def test_the_reward_pickles_with_its_name_and_reading(data):
    completions = [answer(data[0]), f"It is {answer(data[1])}", answer(data[0])]
    for settings, expected in [({}, [1, 1, 0]), ({"read": "strict"}, [1, 0, 0])]:
        reward = pickle.loads(pickle.dumps(scenc.trl.Reward(data, **settings)))
        assert reward.__name__ == "scenc_reservation_replay"
        assert call_as_trl(reward, data[:3], completions) == expected


def test_only_the_models_last_message_counts(reservations, data):
    right = answer(data[0])
    conversations = [
        [{"role": "assistant", "content": right}],
        [{"role": "assistant", "content": [{"type": "text", "text": right}, {"type": "thinking", "text": "{}"}]}],
        [{"role": "assistant", "content": right}, {"role": "assistant", "content": "I give up."}],
        [{"role": "assistant", "content": None, "tool_calls": []}, {"role": "tool", "content": right}],
        [],
    ]
    assert call_as_trl(scenc.trl.Reward(reservations), [data[0]] * 5, conversations) == [1, 1, 0, 0, 0]


def test_partial_reward_is_opt_in(reservations):
    items = reservations.dataset(steps=20)[:5]
    texts = [json.dumps({"bookings": [], "decisions": item["expected_state"]["decisions"][:-1]}) for item in items]
    assert call_as_trl(scenc.trl.Reward(reservations), items, texts) == [0] * 5
    assert 0 < max(call_as_trl(scenc.trl.Reward(reservations, partial=True), items, texts)) < 1


def test_wrong_calls_are_refused(data):
    reward = scenc.trl.Reward(data)
    with pytest.raises(scenc.Error, match="no column `initial_state`"):
        reward(prompts=["?"], completions=["{}"])
    with pytest.raises(scenc.Error, match="one value for each"):
        call_as_trl(reward, data[:2], ["{}"])
    with pytest.raises(scenc.Error, match="a completion cannot be `None`"):
        call_as_trl(reward, data[:1], [None])
    with pytest.raises(scenc.Error, match="`source`"):
        scenc.trl.Reward("boxes")


def test_a_dataset_has_prompts_as_messages_or_text(data, release):
    pytest.importorskip("datasets")
    rows = scenc.trl.dataset(data)
    assert set(rows.column_names) == {"prompt", "suite", "id", *STRUCTURED}
    assert rows[4]["prompt"] == [{"role": "user", "content": data[4]["prompt"]}]
    assert list(scenc.trl.dataset(release, chat=False)["prompt"]) == [item["prompt"] for item in release]


def test_a_system_message_and_examples_are_in_the_prompt(reservations):
    pytest.importorskip("datasets")
    data = reservations.dataset(size=1, steps=3, system=True, shots=1)
    rows = list(scenc.trl.dataset(data))
    assert rows[0]["prompt"] == data[0]["messages"]
    assert call_as_trl(scenc.trl.Reward(data), rows, [answer(data[0])]) == [1]


def test_an_endless_dataset_is_a_stream(reservations, data):
    datasets = pytest.importorskip("datasets")
    stream = scenc.trl.dataset(reservations.dataset(seed=1, steps=6))
    assert isinstance(stream, datasets.IterableDataset)
    assert list(islice(stream, 30)) == list(scenc.trl.dataset(data))


def test_suites_can_be_mixed(reservations, walk):
    datasets = pytest.importorskip("datasets")
    parts = [scenc.trl.dataset(suite.dataset(size=1, steps=3)) for suite in (reservations, walk)]
    rows = list(datasets.concatenate_datasets(parts))
    completions = [row["expected_state"] for row in rows]
    assert call_as_trl(scenc.trl.Reward(reservations), rows, completions) == [1, None]
    assert call_as_trl(scenc.trl.Reward(walk), rows, completions) == [None, 1]
