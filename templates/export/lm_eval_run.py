"""Runs lm-eval on this task against an OpenAI-compatible server. Arguments go on to `lm_eval`.

lm-eval's own backends end the run, and keep nothing, when one call fails. This one records the
failure and goes on.

Licensed under Apache-2.0.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from lm_eval.__main__ import cli_evaluate
from lm_eval.api.instance import Instance
from lm_eval.api.registry import register_model
from lm_eval.models.openai_completions import LocalChatCompletion
from tenacity import Retrying, stop_after_attempt, wait_exponential
from tqdm import tqdm

from scenc_export import FAILED_CALL, Export


@register_model("scenc-chat-completions")
class RecordsFailedCalls(LocalChatCompletion):
    def generate_until(self, requests: list[Instance], disable_tqdm: bool = False) -> list[str]:
        with ThreadPoolExecutor(max(self._concurrent, 1)) as pool:
            return list(tqdm(pool.map(self._reply, requests), total=len(requests), disable=disable_tqdm))

    def _reply(self, request: Instance) -> str:
        context, settings = request.args
        retrying = Retrying(stop=stop_after_attempt(self.max_retries), wait=wait_exponential(max=10), reraise=True)
        try:
            response = retrying(self.model_call, messages=[context], gen_kwargs=settings)
            return str(response["choices"][0]["message"]["content"] or "")
        except (OSError, LookupError, TypeError) as problem:
            return f"{FAILED_CALL}{type(problem).__name__}: {problem}"


def main() -> None:
    export = Export(Path(__file__).resolve().parent)
    sys.argv[1:1] = [
        "--model=scenc-chat-completions",
        f"--include_path={export.folder}",
        f"--tasks={export.name}",
        "--apply_chat_template",
        "--log_samples",
        "--output_path=logs",
    ]
    cli_evaluate()


if __name__ == "__main__":
    main()
