import copy
import json
import pickle
from concurrent.futures import ThreadPoolExecutor

import pytest

import scenc
from cloakroom import attendant, calling, careless, play, rememberer, replying
from support import run_python, run_scenc


def first_item(release):
    """Ada arrives, and that is all."""
    return next(item for item in release if item["id"] == "one-guest-en")


@pytest.mark.parametrize("language", ["en", "zh"])
def test_an_agent_that_reads_only_the_messages_passes(cloakroom, language):
    data = cloakroom.dataset(size=10, steps=6, language=language)
    for item in data:
        episode = data.episode(item)
        assert episode.result is None
        assert episode.tools == item["tools"]
        result = play(episode, attendant)
        assert (result.verdict, result.reward, result.turn, result.mistakes) == ("pass", 1.0, None, [])
        assert result.calls >= result.reference_calls > 0
        assert [one["content"] for one in episode.messages if one["role"] == "user"] == item["turns"]
        assert data.judge(item, episode.transcript) == data.judge(item, episode.messages) == result


def test_a_step_gives_what_follows_and_reset_goes_back(tool_release):
    item = next(item for item in tool_release if item["id"] == "twice-en")
    episode = tool_release.episode(item)
    opening = [{"role": "system", "content": item["preamble"]}, {"role": "user", "content": item["turns"][0]}]
    for _ in range(2):
        assert episode.reset() == opening
        assert episode.step(calling("list_pegs")) == [{"role": "tool", "tool_call_id": "call", "content": "[]"}]
        assert episode.step(calling("assign", peg={"guest": "Bo", "number": 1}))[0]["content"] == "null"
        assert episode.step('{"result": "HUNG"}') == [{"role": "user", "content": item["turns"][1]}]
        assert episode.step('{"result": "HUNG"}') == []
        assert (episode.result.verdict, episode.result.turn, episode.result.reward) == ("value", 2, 0)
    with pytest.raises(scenc.Error, match="is over"):
        episode.step("{}")
    assert 0 < tool_release.judge(item, episode.transcript, partial=True).reward < 1


def test_a_mistake_is_named_with_its_turn(tool_release):
    result = play(tool_release.episode(first_item(tool_release)), careless)
    assert (result.verdict, result.turn, result.mistakes) == ("value", 1, ["highest-peg"])


def test_turns_need_no_tools_and_end_in_any_form_of_reply(cloakroom):
    data = cloakroom.dataset(size=3, steps=5, deliver="turns")
    for item in data:
        episode = data.episode(item)
        assert episode.tools == [] and "tools" not in item
        assert play(episode, rememberer).verdict == "pass"

    lettered = cloakroom.dataset(steps=5, deliver="turns", reply="choice")
    item = lettered[0]
    episode = lettered.episode(item)
    for _ in item["turns"][:-1]:
        episode.step(rememberer(episode.messages))
    episode.step(item["target"])
    assert episode.result.verdict == "pass"


def test_steps_are_grouped_and_calls_bounded(cloakroom):
    assert len(cloakroom.dataset(steps=6, steps_per_turn=3)[0]["turns"]) == 3
    data = cloakroom.dataset(steps=4, calls_per_turn=5)
    result = play(data.episode(data[0]), lambda _: calling("list_pegs"))
    assert (result.verdict, result.turn, result.calls) == ("parse", 1, 6)


def test_the_reading_is_strict_unless_asked(tool_release):
    def chatty(messages):
        message = attendant(messages)
        return message if message["content"] is None else f"Done. {message['content']}"

    item = first_item(tool_release)
    assert play(tool_release.episode(item), chatty).verdict == "parse"
    assert play(tool_release.episode(item, read="final"), chatty).verdict == "pass"


def test_whatever_a_model_sends_gets_a_result_or_a_verdict(tool_release):
    deep = []
    for _ in range(5000):
        deep = [deep]
    episode = tool_release.episode(first_item(tool_release))
    for arguments in ["{", "[]", "\ud800", "[" * 5000, "x" * 2**21, {"peg": deep}, {"peg": 10**5000}, float("nan")]:
        (result,) = episode.step({"tool_calls": [{"function": {"name": "assign", "arguments": arguments}}]})
        assert "error" in json.loads(result["content"])
    for calls in [[None], [{"function": 5}], [{"id": 10**400, "function": {"name": "\ud800"}}]]:
        assert "error" in episode.step({"tool_calls": calls, "logprob": float("-inf")})[0]["content"]
    episode.step(calling("assign", peg={"guest": "Ada", "number": 1}))
    for reply, verdict in [({"content": None}, "parse"), ('{"result": "\ud800"}', "parse"), (replying("HUNG"), "pass")]:
        branch = copy.copy(episode)
        branch.step(reply)
        assert branch.result.verdict == verdict
        assert tool_release.judge(first_item(tool_release), branch.transcript) == branch.result


def test_a_callers_fault_is_an_error_and_changes_nothing(tool_release, data):
    item = first_item(tool_release)
    episode = tool_release.episode(item)
    for wrong in [None, 5, b"{}", [replying(1)], {"role": "user", "content": "x"}, {"choices": []}, {"content": b""}]:
        with pytest.raises(scenc.Error, match="message"):
            episode.step(wrong)
    assert len(episode.messages) == 2
    with pytest.raises(scenc.Error, match="one text cannot answer"):
        tool_release.judge(item, json.dumps(item["expected_state"]))
    with pytest.raises(scenc.Error, match="one prompt, and no conversation"):
        data.episode(data[0])
    with pytest.raises(scenc.Error, match="no item of the contract"):
        data.episode(item)
    for name in ["preamble", "turns", "tools", "protocol"]:
        with pytest.raises(scenc.Error, match=f"`{name}`"):
            tool_release.judge({key: value for key, value in item.items() if key != name}, [])
    for name, value in [("turns", [5]), ("turns", ["a", "b"]), ("tools", "{"), ("protocol", "[5]")]:
        with pytest.raises(scenc.Error, match=f"`{name}`"):
            tool_release.episode({**item, name: value})


def test_a_transcript_is_replayed_and_not_trusted(tool_release):
    item = first_item(tool_release)
    forged = [calling("list_pegs"), {"role": "tool", "content": "null"}, replying("HUNG")]
    results = tool_release.judge_batch([item, item], [forged, forged[:2]])
    assert [(result.verdict, result.turn) for result in results] == [("value", 1), ("parse", 1)]


def test_the_openai_package_takes_and_gives_messages(tool_release):
    chat = pytest.importorskip("openai.types.chat")
    from pydantic import TypeAdapter

    episode = tool_release.episode(first_item(tool_release))
    result = play(episode, lambda messages: chat.ChatCompletionMessage.model_validate(attendant(messages)))
    assert result.verdict == "pass"
    for message in episode.messages:
        checked = TypeAdapter(chat.ChatCompletionMessageParam).validate_python(message, strict=True)
        # An iterable is checked only as it is read.
        assert list(checked.get("tool_calls", [])) == message.get("tool_calls", [])
    assert TypeAdapter(list[chat.ChatCompletionToolParam]).validate_python(episode.tools) == episode.tools


def test_an_episode_goes_on_in_another_process(cloakroom):
    data = cloakroom.dataset(steps=4)
    episode = data.episode(data[0])
    episode.step(calling("assign", peg={"guest": "Zoe", "number": 2}))
    source = """
        import pickle, sys
        episode = pickle.load(sys.stdin.buffer)
        print(episode.step({"tool_calls": [{"function": {"name": "list_pegs"}}]})[0]["content"], len(episode.reset()))
    """
    assert run_python(source, pickle.dumps(episode)) == '[{"guest": "Zoe", "number": 2}] 2\n'


def test_threads_play_episodes_of_one_dataset(cloakroom):
    data = cloakroom.dataset(size=8, steps=4)
    with ThreadPoolExecutor(4) as pool:
        assert {one.verdict for one in pool.map(lambda item: play(data.episode(item), attendant), data)} == {"pass"}


def test_a_contract_alone_plays_an_item(tool_release):
    with open(f"{tool_release._folder}/contract.scn", encoding="utf-8") as file:
        judge = pickle.loads(pickle.dumps(scenc.from_contract(file.read(), 2)))
    assert play(judge.episode(first_item(tool_release)), attendant).verdict == "pass"


def test_a_release_scores_transcripts_as_the_command_does(cloakroom):
    release = cloakroom.build("release")
    assert (cloakroom.deliver, release.deliver) == ("tools", "tools")
    transcripts = {}
    for item in release:
        episode = release.episode(item)
        play(episode, attendant if item["instruction_language"] == "en" else careless)
        transcripts[item["id"]] = episode.transcript
    records = [{"id": row_id, "messages": messages} for row_id, messages in transcripts.items()]
    with open("responses.jsonl", "w") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
    report = json.loads(run_scenc("score", "release", "responses.jsonl", "--json").stdout)
    assert (report["passed"], report["total"]) == (3, 6)
    assert release.score(transcripts)["results"] == release.score(records)["results"] == report["results"]
    as_text = [{**record, "messages": json.dumps(record["messages"])} for record in records]
    assert release.score(as_text)["results"] == report["results"]
    with pytest.raises(scenc.Error, match="twice-en"):
        release.score({**transcripts, "twice-en": transcripts["freed-en"]})


@pytest.mark.parametrize("name", ["shop", "reservation-desk"])
def test_the_solutions_of_a_shipped_suite_are_played_back_exactly(name):
    release = scenc.load(name).build("release")
    assert run_scenc("export", "release", "--to", "chat", "--out", "chat").returncode == 0
    with open("chat/messages.jsonl", encoding="utf-8") as lines:
        for item, example in zip(release, map(json.loads, lines), strict=True):
            episode = release.episode(item)
            for message in example["messages"]:
                if message["role"] == "assistant":
                    episode.step(message)
            assert episode.result.verdict == "pass"
            assert episode.transcript[-1] == example["messages"][-1]
            assert [one["content"] for one in episode.messages] == [one.get("content") for one in example["messages"]]
            assert episode.tools == item["tools"] == example["tools"]


def test_a_prompt_can_have_a_system_message_and_examples(cloakroom):
    data = cloakroom.dataset(steps=3, deliver="prompt", system=True, shots=2)
    item = data[0]
    assert [message["role"] for message in item["messages"]] == ["system", *["user", "assistant"] * 2, "user"]
    assert data.judge(item, json.dumps(item["expected_state"])).verdict == "pass"
    release = cloakroom.generate("release", count=2, steps=3, deliver="prompt", shots=1)
    assert {len(item["messages"]) for item in release} == {3}
    with pytest.raises(scenc.Error, match="shots"):
        cloakroom.dataset(shots=1)
