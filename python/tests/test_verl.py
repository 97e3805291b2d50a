"""The adapter is called as verl 0.9's source calls it. verl itself is not run."""

import importlib.util

import pytest

import scenc
import scenc.verl
from support import SHIPPED, answer, run_python

parquet = pytest.importorskip("pyarrow.parquet")


def rows_of(data):
    scenc.verl.to_parquet(data, "train.parquet")
    return parquet.read_table("train.parquet").to_pylist()


def call_as_verl(compute_score, row, reply, **reward_kwargs):
    return compute_score(
        data_source=row["data_source"],
        solution_str=reply,
        ground_truth=row["reward_model"]["ground_truth"],
        extra_info={**row["extra_info"], "num_turns": None, "rollout_reward_scores": {}},
        **reward_kwargs,
    )


@pytest.mark.parametrize("name", SHIPPED)
def test_rows_carry_all_that_scoring_needs(name):
    data = scenc.load(name).dataset(size=3, steps=5)
    for index, (item, row) in enumerate(zip(data, rows_of(data), strict=True)):
        assert row["prompt"] == [{"role": "user", "content": item["prompt"]}]
        assert (row["data_source"], row["extra_info"]["index"]) == (f"scenc/{name}", index)
        assert call_as_verl(scenc.verl.compute_score, row, answer(item)) == 1
        assert call_as_verl(scenc.verl.compute_score, row, "{}") == 0


def test_a_worker_that_never_saw_the_suite_scores_its_rows(walk):
    scenc.verl.to_parquet(walk.dataset(size=1), "train.parquet")
    printed = run_python("""
        import pyarrow.parquet, scenc.verl
        (row,) = pyarrow.parquet.read_table("train.parquet").to_pylist()
        truth = row["reward_model"]["ground_truth"]
        print(scenc.verl.compute_score(row["data_source"], truth, truth, row["extra_info"]))
    """)
    assert printed == "1.0\n"


def test_the_file_can_be_loaded_by_its_path_and_takes_reward_kwargs(release):
    spec = importlib.util.spec_from_file_location("custom_module", scenc.verl.__file__)
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    row = rows_of(release)[0]
    reply = "It is " + row["reward_model"]["ground_truth"]
    assert call_as_verl(module.compute_score, row, reply, reward_router_address=None) == 1
    assert call_as_verl(module.compute_score, row, reply, read="strict") == 0


def test_rows_of_other_sources_and_endless_datasets_are_refused(walk):
    for extra_info in (None, {"index": 0}):
        with pytest.raises(scenc.Error, match="does not hold a contract"):
            scenc.verl.compute_score("other", "4", "4", extra_info)
    with pytest.raises(scenc.Error, match="endless"):
        scenc.verl.to_parquet(walk.dataset(), "train.parquet")


def test_messages_are_sent_and_conversations_refused(cloakroom, tool_release):
    data = cloakroom.dataset(size=1, steps=3, deliver="prompt", system=True, shots=1)
    assert rows_of(data)[0]["prompt"] == data[0]["messages"]
    with pytest.raises(scenc.Error, match="verl cannot play conversations"):
        rows_of(tool_release)
