import dataclasses
import json
import pickle
from statistics import mean

import pytest

import scenc
from support import STRUCTURED, answer

TRACES = {"reservation-replay": "decisions", "ledger": "results"}


def test_the_answer_passes(reservations, data, release):
    for judge in (reservations, data, release):
        assert judge.judge(data[0], answer(data[0])) == scenc.Result("pass", 1.0, None, [], None, None)


@pytest.mark.parametrize(
    ("reply", "strict", "final"),
    [
        ("<think>{}</think> It is ANSWER.", "parse", "pass"),
        ("<think>ANSWER", "parse", "parse"),
        ("ANSWER or {}", "parse", "schema"),
        ("[]", "schema", "schema"),
        ("", "parse", "parse"),
        ("\0", "parse", "parse"),
        ('{"bookings": "\ud800"}', "parse", "parse"),
        ('{"bookings": [], "decisions": []}', "value", "value"),
    ],
    ids=ascii,
)
def test_verdicts_under_each_reading(data, reply, strict, final):
    text = reply.replace("ANSWER", answer(data[0]))
    assert data.judge(data[0], text).verdict == strict
    result = data.judge(data[0], text, read="final")
    assert (result.verdict, result.reward) == (final, float(final == "pass"))


def test_a_wrong_trace_gets_its_first_wrong_step(data):
    reply = data[0]["expected_state"]
    reply["decisions"][3]["request"] = "other"
    result = data.judge(data[0], json.dumps(reply))
    assert (result.verdict, result.reward, result.step) == ("value", 0.0, 4)
    assert result.path == "decisions[3].request"
    assert '"other"' in result.problem


def test_a_reply_gets_the_mistake_that_gives_it():
    data = scenc.load("boxes").dataset(size=10, steps=3, expose="removal-ignored")
    for item in data:
        removed = [step["args"]["item"] for step in item["steps"] if step["op"] == "remove"]
        kept = item["expected_state"]["answer"]
        guesses = [[*kept, name] for name in removed] + [[*kept, *removed]]
        results = [data.judge(item, json.dumps({"answer": guess})) for guess in guesses]
        assert any("removal-ignored" in result.mistakes for result in results)


def test_an_item_may_hold_json_text(data):
    row = {name: json.dumps(data[0][name]) for name in STRUCTURED}
    assert data.judge(row, answer(data[0])).verdict == "pass"


def test_a_batch_keeps_its_order(data):
    results = data.judge_batch(data[:3], (text for text in [answer(data[0]), answer(data[0]), "no"]))
    assert [result.verdict for result in results] == ["pass", "value", "parse"]


def test_a_result_is_frozen_hashable_and_picklable(data):
    result = data.judge(data[0], answer(data[1]))
    assert {pickle.loads(pickle.dumps(result))} == {result}
    with pytest.raises(dataclasses.FrozenInstanceError):
        result.reward = 1.0


@pytest.fixture(scope="module", params=TRACES)
def traced(request):
    """A suite with a trace, the trace's key, and some items."""
    suite = scenc.load(request.param)
    return suite, TRACES[request.param], suite.dataset(seed=5, steps=12)[:100]


def partial_rewards(suite, items, replies):
    return [result.reward for result in suite.judge_batch(items, map(json.dumps, replies), partial=True)]


def test_partial_reward_grows_with_the_right_start_and_stays_below_one(traced):
    suite, key, items = traced
    means = []
    for missing in (12, 6, 3, 1):
        replies = [{**item["expected_state"], key: item["expected_state"][key][:-missing]} for item in items]
        rewards = partial_rewards(suite, items, replies)
        assert max(rewards) < 1
        means.append(mean(rewards))
    assert means[0] == 0
    assert means == sorted(set(means))
    assert means[-1] > 0.4
    assert set(partial_rewards(suite, items, [item["expected_state"] for item in items])) == {1.0}


def test_partial_reward_pays_nothing_for_one_status_with_the_prompts_ids_and_state(traced):
    def constant(item, status):
        if key == "results":
            trace = [status] * len(item["expected_state"][key])
        else:
            trace = [
                {"request": step["args"]["request"], "status": status if step["op"] == "submit" else "PROPOSED"}
                | {"cached": None}
                for step in item["steps"]
            ]
        state = {name: item["initial_state"][name] for name in item["expected_state"] if name != key}
        return {**state, key: trace}

    suite, key, items = traced
    results = [result for item in items for result in item["expected_state"][key]]
    for status in {result if key == "results" else result["status"] for result in results}:
        texts = [json.dumps(constant(item, status)) for item in items]
        judged = suite.judge_batch(items, texts, partial=True)
        assert {(result.verdict, result.reward) for result in judged} == {("value", 0.0)}


def test_partial_reward_pays_nothing_for_a_copy_of_the_prompt_or_the_state(traced):
    suite, _, items = traced
    for texts in ([item["prompt"] for item in items], [json.dumps(item["initial_state"]) for item in items]):
        assert {result.reward for result in suite.judge_batch(items, texts, read="final", partial=True)} == {0.0}


def test_partial_reward_pays_next_to_nothing_for_another_items_answer(traced):
    suite, _, items = traced
    rewards = []
    for shift in range(1, 6):
        others = items[shift:] + items[:shift]
        rewards += partial_rewards(suite, items, [other["expected_state"] for other in others])
    assert mean(rewards) < 0.01


def test_there_is_no_partial_reward_without_a_trace(walk):
    item = walk.dataset()[0]
    result = walk.judge(item, json.dumps({"answer": not item["expected_state"]["answer"]}), partial=True)
    assert (result.verdict, result.reward, result.step) == ("value", 0.0, None)
