"""Runs lm-eval on this task against an OpenAI-compatible server. Arguments go on to `lm_eval`.

lm-eval's own backends end the run, and keep nothing, when one call fails, and they take a reply that
the server broke off for the model's. This one tries again, then records the failure and goes on.

Licensed under Apache-2.0.
"""

import atexit
import copy
import json
import os
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import requests
from lm_eval.__main__ import cli_evaluate
from lm_eval.api.instance import Instance
from lm_eval.api.registry import register_model
from lm_eval.models.openai_completions import LocalChatCompletion
from tqdm import tqdm

from scenc_calls import Failure, Reply, extra_headers, omitted_fields, read_response, warn_of_failures, with_retries
from scenc_export import FAILED_CALL, SENDS_MESSAGES, Export, ReplyText

# Another try would meet the same certificate, or the same mistake in an address or a header.
LASTING_FAULTS = (requests.exceptions.SSLError, ValueError)


def trusted_authorities(named: "str | None") -> "str | bool":
    """A file of certificates for `requests`, which does not read SSL_CERT_FILE and takes only one file."""
    private = [path for path in (named, os.environ.get("SSL_CERT_FILE")) if path]
    if not private:
        return True
    usual = os.environ.get("REQUESTS_CA_BUNDLE") or os.environ.get("CURL_CA_BUNDLE") or requests.certs.where()
    try:
        certificates = [Path(path).read_bytes() for path in ([usual, *private] if os.path.isfile(usual) else private)]
    except OSError as problem:
        sys.exit(f"error: cannot read the certificates that SSL_CERT_FILE or ca_cert_path names: {problem}")
    with tempfile.NamedTemporaryFile(suffix=".pem", delete=False) as bundle:
        bundle.write(b"\n".join(certificates))
    atexit.register(os.remove, bundle.name)
    return bundle.name


@register_model("scenc-chat-completions")
class RecordsFailedCalls(LocalChatCompletion):
    def __init__(self, **arguments: Any) -> None:
        super().__init__(**arguments)
        # lm-eval makes its backend before it loads a task.
        os.environ[SENDS_MESSAGES] = "1"
        self._omitted = omitted_fields()
        self._verify = self.verify_certificate
        if self._verify is True and str(self.base_url).startswith("https"):
            self._verify = trusted_authorities(self.ca_cert_path)

    def generate_until(self, instances: list[Instance], disable_tqdm: bool = False) -> list[str]:
        with ThreadPoolExecutor(max(self._concurrent, 1)) as pool:
            replies = list(tqdm(pool.map(self._reply, instances), total=len(instances), disable=disable_tqdm))
        causes = [reply.removeprefix(FAILED_CALL) for reply in replies if reply.startswith(FAILED_CALL)]
        warn_of_failures(causes, len(replies))
        return replies

    def _reply(self, instance: Instance) -> str:
        context, settings = instance.args
        body = self._create_payload(
            self.create_message([context]), gen_kwargs=copy.deepcopy(settings), seed=self._seed, eos=self.eos_string
        )
        if "messages" in instance.doc:
            body["messages"] = json.loads(instance.doc["messages"])
        # Some servers refuse `stop` even when it is empty.
        left_out = self._omitted if body.get("stop") else {*self._omitted, "stop"}
        body = {name: value for name, value in body.items() if name not in left_out}
        try:
            # lm-eval's `max_retries` counts the first try too.
            return ReplyText.of(with_retries(lambda: self._send(body), self.max_retries - 1))
        except Failure as failure:
            return f"{FAILED_CALL}{failure}"

    def _send(self, body: dict[str, Any]) -> Reply:
        # With no key set, lm-eval would send an empty one.
        headers = {name: value for name, value in self.header.items() if value != "Bearer "}
        extra = extra_headers()
        try:
            response = requests.post(
                self.base_url,
                json=body,
                headers=headers | extra,
                verify=self._verify,
                timeout=self.timeout,
                # On the way to another host, `requests` would drop only `Authorization`.
                allow_redirects=not extra,
            )
        except (OSError, ValueError) as problem:
            is_temporary = not isinstance(problem, LASTING_FAULTS)
            raise Failure(f"{type(problem).__name__}: {problem}", is_temporary=is_temporary) from None
        return read_response(response.status_code, response.headers, response.content)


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
