"""An OpenAI-compatible server on loopback, with a reply planned for each prompt."""

import json
import ssl
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from support import Release

FAILS = object()


def text(answer) -> str:
    return json.dumps(answer, ensure_ascii=False)


def messages_of(row: dict) -> list[dict]:
    return row.get("messages") or [{"role": "user", "content": row["prompt"]}]


def last_message(row: dict) -> str:
    return messages_of(row)[-1]["content"]


def reversed_lists(value):
    if isinstance(value, list):
        return [reversed_lists(item) for item in reversed(value)]
    return {key: reversed_lists(item) for key, item in value.items()} if isinstance(value, dict) else value


# Each makes a message from the right answer and that of another scenario. With it goes the verdict that it must get.
REPLIES = [
    ("pass", lambda right, _: {"content": text(right)}),
    ("parse", lambda right, _: {"content": f"```json\n{text(right)}\n```"}),
    ("pass", lambda right, _: {"content": "\n {\n\n" + text(right)[1:] + "\n\n"}),
    ("parse", lambda right, _: {"content": f"{text(right)}\n\nThat is the final state."}),
    ("error", lambda *_: FAILS),
    ("schema", lambda right, _: {"content": text(right | {"extra": 1})}),
    ("parse", lambda *_: {"content": None}),
    (None, lambda _, other: {"content": text(other)}),
    ("parse", lambda right, _: {"content": f"<think>\n{'Hm. ' * 100}\n</think>\n\n{text(right)}"}),
    ("pass", lambda right, _: {"content": text(right), "reasoning_content": "Hm."}),
    (None, lambda right, _: {"content": json.dumps(reversed_lists(right), indent=2)}),
    ("parse", lambda *_: {"content": "attachment://0"}),
    # Inspect would take the block out of an answer that holds one.
    ("pass", lambda right, _: {"content": text(right)}),
]
# The same, from the `target` of a row whose reply is not JSON.
WORDED_REPLIES = [
    ("pass", lambda right, _: {"content": right}),
    ("pass", lambda right, _: {"content": f"\n {right}\n\n"}),
    (None, lambda _, other: {"content": other}),
    ("error", lambda *_: FAILS),
    ("parse", lambda right, _: {"content": f"<think>\nHm.\n</think>\n\n{right}"}),
]


def completion(choices) -> dict:
    usage = {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2}
    return {"id": "1", "object": "chat.completion", "created": 0, "model": "mock", "choices": choices, "usage": usage}


class Server(ThreadingHTTPServer):
    # A harness opens many connections at once, and one that is dropped is tried again only after seconds.
    request_queue_size = 256


class Handler(BaseHTTPRequestHandler):
    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.reply(*self.server.mock.answer(request, self.headers))

    def reply(self, status: int, response, headers=()) -> None:
        body = response if isinstance(response, bytes) else json.dumps(response).encode()
        self.send_response(status)
        for name, value in headers:
            self.send_header(name, value)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_) -> None:
        pass


class Mock:
    handler = Handler

    def __init__(self, releases: list[Release], *, fails_calls: bool = True, certificate: Path | None = None) -> None:
        self.releases = releases
        self._certificate = certificate
        self.requests: list[dict] = []
        self._plan = {}
        for release in releases:
            replies, column = (WORDED_REPLIES, "target") if "reply" in release.manifest else (REPLIES, "expected_state")
            for at, row in enumerate(release.rows):
                verdict, reply = replies[at % len(replies)]
                if verdict == "error" and not fails_calls:
                    verdict, reply = replies[0]
                other = release.rows[at - len(release.manifest["languages"])]
                self._plan[last_message(row)] = verdict, reply(row[column], other[column])

    def __enter__(self) -> "Mock":
        self._server = Server(("127.0.0.1", 0), self.handler)
        self._server.mock = self
        if self._certificate:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(self._certificate)
            self._server.socket = context.wrap_socket(self._server.socket, server_side=True)
        self.url = f"{'https' if self._certificate else 'http'}://127.0.0.1:{self._server.server_port}"
        threading.Thread(target=self._server.serve_forever).start()
        return self

    def __exit__(self, *_) -> None:
        self._server.shutdown()
        self._server.server_close()

    def answer(self, request: dict, _headers) -> tuple[int, dict]:
        self.requests.append(request)
        _, message = self._plan.get(request["messages"][-1]["content"], (None, FAILS))
        if message is FAILS:
            return 400, {"error": {"message": "the mock refuses this call"}}
        # A real server stops where it is told to.
        for stop in request.get("stop") or []:
            message = message | {"content": message["content"] and message["content"].split(stop)[0]}
        choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
        return 200, completion([choice])

    def assert_each_prompt_came_unchanged(self) -> None:
        wanted = [messages_of(row) for release in self.releases for row in release.rows]
        assert sorted((request["messages"] for request in self.requests), key=text) == sorted(wanted, key=text)
        for request in self.requests:
            assert request["temperature"] == 0
            assert not request.get("stop") and "response_format" not in request
            assert request.get("max_tokens", 4096) >= 4096

    def report(self, release: Release, scratch: Path) -> dict:
        """What `scenc score` makes of the planned replies, with no harness in between."""
        plans = [(row["id"], *self._plan[last_message(row)]) for row in release.rows]
        records = (
            {"id": row_id} | ({"error": "refused"} if message is FAILS else {"response": message["content"] or ""})
            for row_id, _, message in plans
        )
        (scratch / "planned.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
        report = release.score(scratch / "planned.jsonl")
        for (_, verdict, _), result in zip(plans, report["results"], strict=True):
            assert verdict in (None, result["verdict"])
        return report
