"""Items whose reply is the answer in words, or the letter of an option."""

import pickle

import pytest

import scenc
import scenc.trl
import scenc.verl
from support import WALK


def wrong(item):
    return {"Yes": "No", "No": "Yes", "(A)": "(B)", "(B)": "(A)"}[item["target"]]


@pytest.fixture(params=["text", "choice"])
def worded(request, walk):
    return walk.dataset(size=4, steps=3, reply=request.param)


def test_an_item_is_judged_by_the_form_that_it_asks_for(walk, worded):
    for item, plain in zip(pickle.loads(pickle.dumps(worded)), walk.dataset(size=4, steps=3), strict=True):
        assert item["steps"] == plain["steps"]
        assert "target" not in plain
        replies = [item["target"], wrong(item), '{"answer": true}', f"Hm.\n{item['target']}", "\ud800"]
        verdicts = [result.verdict for result in walk.judge_batch([item] * 5, replies)]
        assert verdicts == ["pass", "value", "parse", "parse", "parse"]
        assert worded.judge(item, replies[3], read="final").reward == 1
        assert worded.judge(item, wrong(item), partial=True).reward == 0


def test_an_item_that_has_lost_its_key_is_refused(worded):
    item = worded[0]
    with pytest.raises(scenc.Error, match="`reply_key` is not usable"):
        worded.judge(item | {"reply_key": "[]"}, "Yes")
    del item["reply_key"]
    with pytest.raises(scenc.Error, match="no `reply_key`"):
        worded.judge(item, "Yes")


def test_the_suite_names_the_form_unless_the_call_does():
    suite = scenc.from_sources(WALK | {"suite.yaml": WALK["suite.yaml"] + "reply: text\n"})
    assert (suite.reply, suite.dataset()[0]["target"] in ("Yes", "No")) == ("text", True)
    assert "target" not in suite.dataset(reply="json")[0]
    with pytest.raises(scenc.Error, match="`choice`"):
        suite.dataset(reply="letter")
    for release in suite.build("built"), suite.build("built-choice", reply="choice"):
        release.verify()
        assert [release.judge(item, item["target"]).reward for item in release] == [1]
    release = suite.generate("drawn", count=6, reply="choice")
    assert (release.reply, release.score({item["id"]: item["target"] for item in release})["passed"]) == ("choice", 6)


def test_a_row_of_a_table_can_be_judged(worded):
    pytest.importorskip("pandas")
    for _, row in worded.to_pandas().iterrows():
        assert [worded.judge(row, reply).reward for reply in (row["target"], wrong(row))] == [1, 0]


def test_trl_gets_the_columns_that_its_reward_needs(walk, worded):
    datasets = pytest.importorskip("datasets")
    plain = walk.dataset(size=1)
    mixed = datasets.concatenate_datasets([scenc.trl.dataset(worded), scenc.trl.dataset(plain)])
    replies = [worded[0]["target"], *map(wrong, worded[1:]), mixed[4]["expected_state"]]
    assert scenc.trl.Reward(walk)(completions=replies, **mixed.to_dict()) == [1, 0, 0, 0, 1]


def test_verl_has_the_target_as_its_ground_truth(worded):
    parquet = pytest.importorskip("pyarrow.parquet")
    scenc.verl.to_parquet(worded, "train.parquet")
    for item, row in zip(worded, parquet.read_table("train.parquet").to_pylist(), strict=True):
        truth = row["reward_model"]["ground_truth"]
        scores = [scenc.verl.compute_score("", reply, truth, row["extra_info"]) for reply in (truth, wrong(item))]
        assert (truth, scores) == (item["target"], [1, 0])


def test_reasoning_gym_has_the_target_as_its_answer(walk):
    pytest.importorskip("reasoning_gym")
    import scenc.reasoning_gym

    gym = scenc.reasoning_gym.create_dataset(walk, size=2, seed=1, reply="text")
    entry = gym[0]
    assert [gym.score_answer(reply, entry) for reply in (entry["answer"], "Yes or No")] == [1, 0]
    assert entry["answer"] in ("Yes", "No")
