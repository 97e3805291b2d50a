"""A scenc release as a Kaggle Benchmarks task. README.md has the command.

Licensed under Apache-2.0.
"""

import math
from pathlib import Path

import kaggle_benchmarks as kbench
import pandas

from scenc_export import Export

EXPORT = Export(Path(__file__).resolve().parent)
ROWS = {row["id"]: row for row in EXPORT.rows()}

# Turn this off for a model that refuses a temperature.
SENDS_TEMPERATURE = True
CALLS_AT_ONCE = 4


# The SDK knows a result type only by the bare annotation `dict`.
@kbench.task(name=f"{EXPORT.name}-row", store_task=False, store_run=False)
def ask(llm: kbench.LLMChat, row_id: str) -> dict:  # type: ignore[type-arg]
    """Sends one prompt in a fresh chat. `scenc score` reads the result from the run file."""
    row, reply, error = ROWS[row_id], None, None
    try:
        # With `schema=` or `reasoning=`, the SDK would change the reply.
        reply = llm.prompt(row["prompt"], temperature=0)
    except Exception as problem:
        error = f"{type(problem).__name__}: {problem}"
    verdict = EXPORT.verdict(reply, row["answer_type"], row["expected_state"])
    kbench.assertions.assert_equal("pass", verdict, expectation=f"The reply to {row_id} is exactly the answer.")
    return {"id": row_id, "response": reply, "error": error, "verdict": verdict}


@kbench.task(name=EXPORT.name)
def pass_rate(llm: kbench.LLMChat) -> float:
    """The share of replies that are exactly the expected JSON object, with nothing stripped or repaired."""
    llm.support_temperature = SENDS_TEMPERATURE
    runs = ask.evaluate(llm=[llm], evaluation_data=pandas.DataFrame({"row_id": list(ROWS)}), n_jobs=CALLS_AT_ONCE)
    verdicts = [run.result["verdict"] for run in runs]
    rate = EXPORT.pass_rate(verdicts)
    if math.isnan(rate):
        # A run that ends in an error has no score, and its file is still written.
        raise RuntimeError(f"the score is void: {verdicts.count('error')} of {len(verdicts)} calls failed")
    return rate


if __name__ == "__main__":
    pass_rate.run(kbench.llm)
