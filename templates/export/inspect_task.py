"""A scenc release as an Inspect task. README.md has the command.

Licensed under Apache-2.0.
"""

import math
import os
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import MemoryDataset, Sample
from inspect_ai.log import transcript
from inspect_ai.model import GenerateConfig, ModelOutput
from inspect_ai.scorer import CORRECT, INCORRECT, Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver

from scenc_export import Export

EXPORT = Export(Path(__file__).resolve().parent)

# Keys of a sample's store, which `scenc score` reads. The reply stays None if the call fails.
REPLY = "scenc_reply"
REPLY_WAS_LOST = "scenc_reply_was_lost"

# Inspect cuts <think> blocks out of a reply, and by default keeps only its first few calls as they came.
os.environ.setdefault("INSPECT_EVAL_LOG_MODEL_API", "true")


def raw_reply(output: ModelOutput) -> "str | None":
    """The text that the server sent, or None if Inspect changed it and kept no copy."""
    call = next(event for event in reversed(transcript().events) if event.event == "model").call
    if output.error or (call and call.error):
        # Inspect passes some refused requests off as replies.
        raise RuntimeError(output.error or output.completion)
    choices = call.response.get("choices") if call and call.response else None
    content = choices[0].get("message", {}).get("content") if choices else None
    if isinstance(content, str):
        key = content.removeprefix("attachment://")
        return content if key == content else str(transcript().attachments.get(key, content))
    parts = output.message.content if output.choices else []
    was_cut = any(getattr(part, "internal", None) == "think" for part in parts)
    return None if was_cut else str(output.completion)


@solver
def ask() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.store.set(REPLY, None)
        state = await generate(state)
        reply = raw_reply(state.output)
        if reply is None:
            state.store.set(REPLY_WAS_LOST, True)
            raise RuntimeError("Inspect kept no raw text of this reply; run with --log-model-api and no cache")
        state.store.set(REPLY, reply)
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


@scorer(metrics=[pass_rate(), failed_calls()])
def strict() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        reply = state.store.get(REPLY)
        verdict = EXPORT.verdict(reply, state.metadata["answer_type"], target.text)
        return Score(
            value=CORRECT if verdict == "pass" else INCORRECT,
            answer=reply,
            explanation=verdict,
            metadata={"verdict": verdict, "reply_was_lost": state.store.get(REPLY_WAS_LOST, False)},
        )

    return score


@task
def release() -> Task:
    samples = [
        Sample(id=row.pop("id"), input=row.pop("prompt"), target=row.pop("expected_state"), metadata=row)
        for row in EXPORT.rows()
    ]
    return Task(
        name=EXPORT.name,
        dataset=MemoryDataset(samples, name=EXPORT.name),
        solver=ask(),
        scorer=strict(),
        # Without a bound, Inspect retries a failing server for ever.
        config=GenerateConfig(temperature=0, max_retries=3),
        # A sample whose call fails is scored too, so that it stays in the denominator.
        fail_on_error=False,
        score_on_error=True,
        version=EXPORT.version,
    )
