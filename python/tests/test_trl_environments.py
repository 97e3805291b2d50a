"""Conversations in TRL. The tests of the real trainer are skipped where it, and so PyTorch, is not installed."""

import inspect
import json
import pickle

import pytest

import scenc
import scenc.trl
from cloakroom import attendant, calling, careless, rememberer

pytest.importorskip("datasets")


def tools_of(environment):
    """As `GRPOTrainer` finds them."""
    names = [name for name, _ in inspect.getmembers(type(environment), predicate=inspect.isfunction)]
    methods = [getattr(environment, name) for name in names if name not in ("reset", "get_reward") and name[0] != "_"]
    return {method.__name__: method for method in methods}


def through_tool(agent, reply_tool):
    """Makes an agent send its replies, and hear the user, through a tool."""

    def adapted(messages):
        is_user = [message.get("name") == reply_tool for message in messages]
        seen = [{**one, "role": "user"} if user else one for one, user in zip(messages, is_user, strict=True)]
        if seen[-1]["content"] == "The conversation is over.":
            return {"role": "assistant", "content": "Goodbye."}
        message = agent(seen)
        return message if "tool_calls" in message else calling(reply_tool, text=message["content"])

    return adapted


def roll_out(factories, row, agent):
    environment = factories[row["environment"]]()
    environment.reset(**row)
    completion = [agent(row["prompt"])]
    while calls := completion[-1].get("tool_calls"):
        name, arguments = calls[0]["function"]["name"], json.loads(calls[0]["function"]["arguments"])
        completion.append({"role": "tool", "name": name, "content": tools_of(environment)[name](**arguments)})
        completion.append(agent(row["prompt"] + completion))
    return environment, completion


def reward_of(source, row, environment, completion):
    columns = {name: [value] for name, value in row.items() if name != "prompt"}
    return scenc.trl.Reward(source)(completions=[completion], environments=[environment], **columns)[0]


def test_every_row_of_a_release_finds_the_tools_of_its_language(tool_release):
    factories = pickle.loads(pickle.dumps(scenc.trl.environment_factory(tool_release)))
    assert list(factories) == ["cloakroom/tools/en", "cloakroom/tools/zh"]
    for row in scenc.trl.dataset(tool_release):
        for agent, expected in [(attendant, 1), (careless, 0)]:
            environment, completion = roll_out(factories, row, through_tool(agent, "reply_"))
            assert reward_of(tool_release, row, environment, completion) == expected
        assert ("客人" in tools_of(environment)["assign"].__doc__) == row["id"].endswith("zh")


def test_a_plain_last_message_counts_as_a_reply(tool_release):
    factories = scenc.trl.environment_factory(tool_release)
    for row in scenc.trl.dataset(tool_release):
        has_one_turn = row["id"].startswith("one-guest")
        assert (factories[row["environment"]]().reset(**row) is None) == has_one_turn
        assert reward_of(tool_release, row, *roll_out(factories, row, attendant)) == has_one_turn


def test_turns_are_played_through_the_one_tool(cloakroom):
    data = cloakroom.dataset(size=1, steps=4, deliver="turns")
    factories = scenc.trl.environment_factory(data, how_to_reply="Use {tool}.")
    (row,) = scenc.trl.dataset(data)
    environment, completion = roll_out(factories, row, through_tool(rememberer, "reply"))
    assert list(tools_of(environment)) == ["reply"]
    assert reward_of(data, row, environment, completion) == 1
    assert environment.reset(**row) == "\n\nUse reply."


def test_a_conversation_is_never_taken_for_one_prompt(tool_release, data):
    row = scenc.trl.dataset(tool_release)[0]
    with pytest.raises(scenc.Error, match="no environment has played it"):
        reward_of(tool_release, row, None, row["expected_state"])
    with pytest.raises(scenc.Error, match="several messages"):
        scenc.trl.dataset(tool_release, chat=False)
    with pytest.raises(scenc.Error, match="single prompts"):
        scenc.trl.environment_factory(data)


def test_transformers_reads_every_tool(tool_release):
    templates = pytest.importorskip("transformers.utils.chat_template_utils")
    environment = scenc.trl.environment_factory(tool_release)["cloakroom/tools/en"]()
    found = {name: templates.get_json_schema(tool)["function"] for name, tool in tools_of(environment).items()}
    ours = {tool["function"]["name"]: tool["function"] for tool in next(iter(tool_release))["tools"]}
    assert found.keys() == {*ours, "reply_"}
    for name, tool in ours.items():
        assert found[name]["description"].replace(" :", ":") == tool["description"]
        assert list(found[name]["parameters"]["properties"]) == list(tool["parameters"]["properties"])
        assert found[name]["parameters"].get("required", []) == tool["parameters"]["required"]
    peg = found["assign"]["parameters"]["properties"]["peg"]
    assert (
        json.loads(peg["description"].removeprefix("JSON Schema: "))
        == ours["assign"]["parameters"]["properties"]["peg"]
    )
    assert found["reply"]["parameters"]["properties"]["minimum"]["enum"] == ["HUNG", "HAS_ONE", "FULL", "GONE"]


@pytest.mark.parametrize(
    ("deliver", "reply_tool", "good"), [("tools", "reply_", attendant), ("turns", "reply", rememberer)]
)
def test_the_real_trainer_rewards_scripted_generations(cloakroom, deliver, reply_tool, good):
    pytest.importorskip("trl")
    from scripted_trainer import train_one_step

    data = cloakroom.dataset(size=1, steps=3, deliver=deliver)
    agents = [through_tool(good, reply_tool), good, lambda _: {"content": "No."}]
    step = train_one_step(data, agents)
    assert step.rewards == [1, 0, 0]
    assert step.gradient_norm > 0
    assert all(f'"name": "{name}"' in step.prompt for name in [reply_tool, *(["reset"] if deliver == "tools" else [])])
