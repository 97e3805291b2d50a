"""The real Inspect plays exported conversations against a mock on loopback.

It needs an environment of its own, which must have scenc too. `.ci/wheel` makes one, and names it in SCENC_INSPECT.
"""

import json
import os
import subprocess
import threading
from collections import Counter
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest

from cloakroom import attendant, calling, careless, rememberer
from support import TIMEOUT, run_scenc

pytestmark = pytest.mark.skipif("SCENC_INSPECT" not in os.environ, reason="SCENC_INSPECT is not set")

REFUSED = object()


def clumsy(messages):
    """Inspect alone would repair the first call, and the second would break its log."""
    if len(messages) > 2:
        return attendant([message for message in messages if not message.get("tool_call_id", "").startswith("bad")])
    functions = [{"name": "reset", "arguments": "Ada"}, {"name": "no such tool", "arguments": '{"a": "\\ud800"}'}]
    calls = [{"id": f"bad{at}", "type": "function", "function": one} for at, one in enumerate(functions)]
    return {"role": "assistant", "content": "Let me see.", "tool_calls": calls}


def thinking(messages):
    message = attendant(messages)
    return message if message["content"] is None else {**message, "content": f"<think>Hm.</think>{message['content']}"}


def cut_off(agent):
    return lambda messages: REFUSED if len(messages) > 2 else agent(messages)


# For each row, its agent and the verdict that it must get.
PLANS = {
    "tools": {
        "one-guest-en": (clumsy, "pass"),
        "one-guest-zh": (thinking, "parse"),
        "twice-en": (careless, "value"),
        "twice-zh": (lambda _: calling("list_pegs"), "parse"),
        "freed-en": (attendant, "pass"),
        "freed-zh": (cut_off(attendant), "error"),
    },
    "turns": {
        "one-guest-en": (lambda _: {"content": None}, "parse"),
        "one-guest-zh": (lambda _: calling("list_pegs"), "parse"),
        "twice-en": (cut_off(rememberer), "error"),
        "twice-zh": (cut_off(lambda _: {"content": '{"result": "FULL"}'}), "value"),
        "freed-en": (rememberer, "pass"),
        "freed-zh": (rememberer, "pass"),
    },
}


def mock_model(agents, requests):
    """`agents` are by the first two messages of a conversation."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(request)
            messages = request["messages"]
            message = agents[messages[0]["content"], messages[1]["content"]](messages)
            if message is REFUSED:
                return self.reply(400, {"error": {"message": "the mock refuses this call"}})
            choice = {"index": 0, "finish_reason": "stop", "message": {"role": "assistant", **message}}
            self.reply(200, {"id": "1", "object": "chat.completion", "created": 0, "model": "m", "choices": [choice]})

        def reply(self, status, body):
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


def run_inspect(tasks, port):
    server = {"LOCAL_BASE_URL": f"http://127.0.0.1:{port}/v1", "LOCAL_API_KEY": "none"}
    inherited = {name: value for name, value in os.environ.items() if not name.upper().endswith("_PROXY")}
    flags = ["--model", "openai-api/local/mock", "--ctl-server=false", "--log-format", "json"]
    Path("settings.json").write_text('{"extra_body": {"top_k": 7}}')
    flags += ["--generate-config", "settings.json"]
    done = subprocess.run(
        [os.environ["SCENC_INSPECT"], "eval", *tasks, *flags],
        env={**inherited, **server, "XDG_DATA_HOME": os.path.abspath("data")},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIMEOUT,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_inspect_and_score_reach_the_planned_verdicts(cloakroom):
    # Starting Inspect takes longer than both tasks.
    releases = {deliver: cloakroom.build(deliver, deliver=deliver) for deliver in PLANS}
    agents, tools, requests = {}, {}, []
    for deliver, release in releases.items():
        assert run_scenc("export", deliver, "--to", "inspect", "--out", f"{deliver}-task").returncode == 0
        for item in release:
            agents[item["preamble"], item["turns"][0]] = PLANS[deliver][item["id"]][0]
            tools[item["preamble"], item["turns"][0]] = item.get("tools")
    assert len(agents) == 12

    with mock_model(agents, requests) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run_inspect([f"{deliver}-task/task.py" for deliver in PLANS], server.server_port)
        server.shutdown()

    for request in requests:
        messages = request["messages"]
        assert request.get("tools") == tools[messages[0]["content"], messages[1]["content"]]
        assert request["top_k"] == 7
        calls = Counter(call["id"] for message in messages for call in message.get("tool_calls", []))
        assert calls == Counter(message["tool_call_id"] for message in messages if message["role"] == "tool")
        assert all(message["content"] or message["tool_calls"] for message in messages)
    for path in Path("logs").glob("*.json"):
        log = json.loads(path.read_text("utf-8"))
        deliver = Path(log["eval"]["task_file"]).parent.name.removesuffix("-task")
        scores = {sample["id"]: sample["scores"]["strict"] for sample in log["samples"]}
        planned = {row_id: verdict for row_id, (_, verdict) in PLANS[deliver].items()}
        assert {row_id: score["explanation"] for row_id, score in scores.items()} == planned
        assert {one["id"]: one["verdict"] for one in releases.pop(deliver).score(path)["results"]} == planned
        if deliver == "tools":
            assert scores["twice-en"]["metadata"]["mistakes"] == ["highest-peg"]
    assert not releases
