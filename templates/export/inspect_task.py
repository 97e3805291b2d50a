"""A scenc release as an Inspect task. README.md has the command.

Licensed under Apache-2.0.
"""

import json
import math
from pathlib import Path
from typing import Any

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from inspect_replies import ReplyWasLost, raw_reply, to_inspect
from scenc_calls import RETRIES, Failure, Reply, omitted_fields
from scenc_export import Export, Row

EXPORT = Export(Path(__file__).resolve().parent)

CONVERSATIONS = None
if EXPORT.deliver != "prompt":
    # Only these need the scenc package.
    from inspect_episodes import Conversations

    CONVERSATIONS = Conversations(EXPORT)

# Keys of a sample's store, which `scenc score` reads. The reply stays None if the call fails.
REPLY = "scenc_reply"
REPLY_WAS_LOST = "scenc_reply_was_lost"
DETAILS = "scenc_call"
FAILURE = "scenc_failure"
TRANSCRIPT = "scenc_messages"


def target_column(row: Row) -> str:
    """The column that holds a reply that passes."""
    return "target" if "reply_key" in row else "expected_state"


async def last_reply(state: TaskState) -> Reply:
    row = {target_column(state.metadata): state.target.text, **state.metadata}
    if CONVERSATIONS:
        transcript, reply = await CONVERSATIONS.play(state, row)
        state.store.set(TRANSCRIPT, transcript)
        return reply
    if "messages" in row:
        state.messages = [to_inspect(message) for message in json.loads(row["messages"])]
    reply = await raw_reply(state)
    state.messages.append(state.output.message)
    return reply


@solver
def ask() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(REPLY, None)
        try:
            reply = await last_reply(state)
        except Failure as failure:
            state.store.set(FAILURE, str(failure))
            raise
        except ReplyWasLost:
            state.store.set(REPLY_WAS_LOST, True)
            raise
        state.store.set(REPLY, reply.text)
        state.store.set(DETAILS, reply.details())
        return state

    return solve


@metric(scores="unreduced")
def pass_rate() -> Metric:
    def compute(scores: list[SampleScore]) -> float:
        if any(one.score.metadata["reply_was_lost"] for one in scores):
            return math.nan
        return EXPORT.pass_rate([one.score.metadata["verdict"] for one in scores])

    return compute


@metric(scores="unreduced")
def failed_calls() -> Metric:
    def compute(scores: list[SampleScore]) -> int:
        return sum(one.score.metadata["verdict"] == "error" for one in scores)

    return compute


@scorer(metrics=[pass_rate(), failed_calls()], name=EXPORT.reading)
def judged() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        reply = state.store.get(REPLY)
        row = {target_column(state.metadata): target.text, **state.metadata}
        findings: dict[str, Any]
        if CONVERSATIONS and reply is not None:
            findings = CONVERSATIONS.findings(state.store.get(TRANSCRIPT), row)
        else:
            findings = {"verdict": EXPORT.verdict(reply, row)}
        verdict = findings["verdict"]
        return Score(
            value=CORRECT if verdict == "pass" else INCORRECT,
            answer=reply,
            explanation=verdict,
            metadata={**findings, "reply_was_lost": state.store.get(REPLY_WAS_LOST, False)},
        )

    return score


@task
def release() -> Task:
    # `scenc score` knows a row by its prompt, so that is the input even where other messages are sent.
    samples = [
        Sample(id=row.pop("id"), input=row.pop("prompt"), target=row.pop(target_column(row)), metadata=row)
        for row in EXPORT.rows()
    ]
    return Task(
        name=EXPORT.name,
        dataset=MemoryDataset(samples, name=EXPORT.name),
        solver=ask(),
        scorer=judged(),
        # Without a bound, Inspect retries a failing server for ever.
        config=GenerateConfig(temperature=None if "temperature" in omitted_fields() else 0, max_retries=RETRIES),
        # A sample whose call fails is scored too, so that it stays in the denominator.
        fail_on_error=False,
        score_on_error=True,
        version=EXPORT.version,
        metadata={"reading": EXPORT.reading},
    )
