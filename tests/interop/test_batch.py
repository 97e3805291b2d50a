"""The README's Python takes a batch through the `openai` package and a mock of the Batch API."""

import json
import sys
from email import message_from_bytes

from faulty_server import FAULTS, HEADERS, FaultyServer
from mock_model import Handler, Mock
from support import HERE, fenced, run, verdicts_of

# The API tries a request once.
LASTING = {name: fault for name, fault in FAULTS.items() if not name.endswith("once")}


class BatchHandler(Handler):
    def do_POST(self) -> None:
        api = self.server.mock
        content = self.rfile.read(int(self.headers["Content-Length"]))
        if self.path == "/v1/files":
            form = message_from_bytes(f"Content-Type: {self.headers['Content-Type']}\r\n\r\n".encode() + content)
            (upload,) = (part for part in form.get_payload() if part.get_filename())
            api.run(upload.get_payload(decode=True), self.headers)
        self.reply(200, {"id": "one"})

    def do_GET(self) -> None:
        batch = {"id": "one", "status": "completed", "output_file_id": "output", "error_file_id": "errors"}
        files = {
            f"/v1/files/{name}/content": "\n".join(lines).encode() for name, lines in self.server.mock.files.items()
        }
        self.reply(200, (files | {"/v1/batches/one": batch})[self.path])


class BatchApi(Mock):
    handler = BatchHandler

    def __init__(self, model: FaultyServer) -> None:
        super().__init__([])
        self.model = model
        self.files = {"output": [], "errors": []}

    def run(self, requests: bytes, headers) -> None:
        # Results come in any order.
        for request in map(json.loads, reversed(requests.splitlines())):
            assert (request["method"], request["url"]) == ("POST", "/v1/chat/completions")
            status, body, _ = self.model.answer(request["body"], headers)
            response = {"status_code": status, "body": body}
            result = {"id": "batch_req", "custom_id": request["custom_id"], "response": response, "error": None}
            self.files["output" if status == 200 else "errors"].append(json.dumps(result))


def test_the_stated_steps_give_an_output_that_both_scorers_read(releases, tmp_path):
    release = releases("patch-contracts")
    out = tmp_path / "out"
    release.export("batch", out, "--model", "mock", "--no-seed", "--read", "final")
    with BatchApi(FaultyServer([release], faults=LASTING, refuses=["seed"])) as api:
        for step in fenced(out / "README.md", "python"):
            run([sys.executable, "-c", step], out, OPENAI_BASE_URL=f"{api.url}/v1", OPENAI_API_KEY="none", **HEADERS)
    report = release.score_as_stated(out)
    wanted = [fault.final_verdict or fault.verdict for fault in LASTING.values()]
    assert list(verdicts_of(report).values()) == wanted + ["pass"] * (len(release.rows) - len(wanted))

    scorer = [sys.executable, HERE / "../../templates/release/strict_scorer.py", "--release", release.folder]
    scored = run([*scorer, "--read", "final", out / "output.jsonl"])
    assert verdicts_of(json.loads(scored.stdout)) == verdicts_of(report)
