"""A scenc release as a Kaggle Benchmarks task. README.md has the command.

Licensed under Apache-2.0.
"""

import json
import math
from pathlib import Path
from typing import Any

import kaggle_benchmarks as kbench
import openai
import pandas
from kaggle_benchmarks.actors.llms import LLMResponse, OpenAI

from scenc_calls import RETRIES, Failure, Reply, omitted_fields, read_response, warn_of_failures, with_retries
from scenc_export import Export, Row

EXPORT = Export(Path(__file__).resolve().parent)
ROWS = {row["id"]: row for row in EXPORT.rows()}

# Turning this off does what SCENC_OMIT=temperature does.
SENDS_TEMPERATURE = True
OMITTED = omitted_fields() if SENDS_TEMPERATURE else {*omitted_fields(), "temperature"}
CALLS_AT_ONCE = 4


class RawChat(OpenAI):
    """The SDK's own chat gives empty text for a response with no reply, and does not say how a reply ended."""

    reply: Reply

    def _call_api(self, messages: list[dict[str, str]], **settings: Any) -> LLMResponse:
        sent = {name: value for name, value in settings.items() if name not in OMITTED}
        return with_retries(lambda: self._send(messages, sent), RETRIES)

    def _send(self, messages: list[dict[str, str]], settings: dict[str, Any]) -> LLMResponse:
        completions = self.client.with_options(max_retries=0).chat.completions
        try:
            raw = completions.with_raw_response.create(model=self.model, messages=messages, **settings)
            response = raw.http_response
        except openai.APIStatusError as problem:
            response = problem.response
        except openai.APIConnectionError as problem:
            raise Failure(f"{problem} {problem.__cause__}", is_temporary=True) from None
        self.reply = read_response(response.status_code, response.headers, response.content)
        return LLMResponse(content=self.reply.text, meta=self._get_usage_meta(getattr(raw.parse(), "usage", None)))


def reply_to(row: Row, llm: kbench.LLMChat) -> Reply:
    prompt = row["prompt"]
    if "messages" in row:
        *earlier, last = json.loads(row["messages"])
        for message in earlier:
            kbench.actors.Actor(name=message["role"].title(), role=message["role"]).send(message["content"])
        prompt = last["content"]
    # With `schema=` or `reasoning=`, the SDK would change the reply.
    if not isinstance(llm, OpenAI):
        llm.support_temperature = "temperature" not in OMITTED
        return Reply(llm.prompt(prompt, temperature=0))
    chat = RawChat(llm.client, llm.model, name=llm.name, support_temperature=True)
    chat.prompt(prompt, temperature=0)
    return chat.reply


# The SDK knows a result type only by the bare annotation `dict`.
@kbench.task(name=f"{EXPORT.name}-row", store_task=False, store_run=False)
def ask(llm: kbench.LLMChat, row_id: str) -> dict:  # type: ignore[type-arg]
    """Sends one prompt in a fresh chat. `scenc score` reads the result from the run file."""
    row = ROWS[row_id]
    result: dict[str, str | None] = {"id": row_id, "response": None, "error": None, "reading": EXPORT.reading}
    if "messages" in row:
        # `scenc score` knows a row by its prompt, which is then not the chat's first message.
        result["prompt"] = row["prompt"]
    try:
        reply = reply_to(row, llm)
        result.update(reply.details(), response=reply.text)
    except Failure as failure:
        result["error"] = str(failure)
    except Exception as problem:
        result["error"] = f"{type(problem).__name__}: {problem}"
    verdict = EXPORT.verdict(result["response"], row)
    kbench.assertions.assert_equal("pass", verdict, expectation=f"The reply to {row_id} passes.")
    return result | {"verdict": verdict}


@kbench.task(name=EXPORT.name, description=f"The share of replies that pass under the {EXPORT.reading} reading.")
def pass_rate(llm: kbench.LLMChat) -> float:
    runs = ask.evaluate(llm=[llm], evaluation_data=pandas.DataFrame({"row_id": list(ROWS)}), n_jobs=CALLS_AT_ONCE)
    causes = [run.result["error"] for run in runs if run.result["error"]]
    warn_of_failures(causes, len(runs))
    rate = EXPORT.pass_rate([run.result["verdict"] for run in runs])
    if math.isnan(rate):
        # A run that ends in an error has no score, and its file is still written.
        raise RuntimeError(f"the score is void: {len(causes)} of {len(runs)} calls failed")
    return rate


if __name__ == "__main__":
    pass_rate.run(kbench.llm)
