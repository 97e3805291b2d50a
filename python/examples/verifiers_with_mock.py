"""Runs the real verifiers against a mock model, and checks each reward.

    pip install ".[verifiers]" uv
    python python/examples/verifiers_with_mock.py

By default verifiers calls hosted services and uploads results. So this script runs it only in a network namespace
that has loopback alone, with a home folder of its own. That needs Linux, and `unshare` from util-linux.
The one step that uses the network is uv's, which installs the packages that verifiers' harness needs.
"""

import fcntl
import hashlib
import json
import os
import socket
import struct
import subprocess
import sys
import tempfile
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import scenc

ISOLATED_PYTHON = ["unshare", "--user", "--map-root-user", "--net", sys.executable]
INSIDE_FLAG = "--inside-namespace"

SUITE = "reservation-replay"
SIZE = 6
SEED = 1
STEPS = 5
SHOTS = 1
# Ways to reply, each with the reward that it should earn. ANSWER stands for the right answer.
REPLIES = [("ANSWER", 1.0), ("<think>Step by step.</think> It is ANSWER.", 1.0), ("ANSWER, or else {}", 0.0)]

# From Linux's `sockios.h` and `if.h`.
SET_INTERFACE_FLAGS = 0x8914
INTERFACE_UP = 1


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        search_path = [str(Path(__file__).resolve().parent), str(Path(scenc.__file__).resolve().parent.parent)]
        # Nothing else is inherited, so verifiers finds no key and no proxy.
        environment = {
            "HOME": home,
            "PATH": os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]]),
            "PYTHONPATH": os.pathsep.join(search_path),
            "UV_CACHE_DIR": f"{home}/uv",
            "UV_PYTHON": sys.executable,
            "UV_PYTHON_DOWNLOADS": "never",
        }
        install_harness(Path(home), environment)
        command = [*ISOLATED_PYTHON, str(Path(__file__).resolve()), INSIDE_FLAG]
        sys.exit(subprocess.run(command, env={**environment, "UV_FROZEN": "1"}, cwd=home).returncode)


def install_harness(home: Path, environment: dict[str, str]) -> None:
    """verifiers would install these packages as it runs, which it cannot do with no network."""
    print_script = "from verifiers.v1.harnesses.utils.launch import CHAT_PROGRAM_SOURCE as s; print(s, end='')"
    source = subprocess.check_output([*ISOLATED_PYTHON, "-c", print_script], env=environment)
    script = home / ".cache/verifiers/runtimes/scripts" / f"{hashlib.sha256(source).hexdigest()}.py"
    script.parent.mkdir(parents=True)
    script.write_bytes(source)
    for action in ("lock", "sync"):
        command = ["uv", action, "--script", str(script), "--quiet", "--no-config"]
        subprocess.run(command, env={**os.environ, **environment}, check=True)


def evaluate() -> None:
    require_loopback_alone()
    replies = {}
    expected_rewards = {}
    data = scenc.load(SUITE).dataset(size=SIZE, seed=SEED, steps=STEPS, system=True, shots=SHOTS)
    for index, item in enumerate(data):
        template, reward = REPLIES[index % len(REPLIES)]
        replies[key_of(item["messages"])] = template.replace("ANSWER", json.dumps(item["expected_state"]))
        expected_rewards[item["id"]] = reward

    with mock_model(replies) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        run_verifiers(f"http://127.0.0.1:{server.server_port}/v1")
        server.shutdown()

    rewards = recorded_rewards()
    for task, reward in expected_rewards.items():
        print(f"{task}: reward {rewards.get(task)}, expected {reward}")
    if rewards != expected_rewards:
        sys.exit("some rewards are not as expected")


def require_loopback_alone() -> None:
    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        sys.exit(f"refusing to run verifiers with the network interfaces {interfaces}")
    # In a new namespace, loopback starts switched off.
    with socket.socket() as control:
        fcntl.ioctl(control, SET_INTERFACE_FLAGS, struct.pack("16sH22x", b"lo", INTERFACE_UP))


def key_of(messages: list[dict[str, str]]) -> str:
    return json.dumps([[message["role"], message["content"]] for message in messages])


def mock_model(replies: dict[str, str]) -> ThreadingHTTPServer:
    """A chat completions server that streams a fixed reply to each list of messages."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            message = {"role": "assistant", "content": replies[key_of(request["messages"])]}
            chunk = {
                "id": "mock",
                "object": "chat.completion.chunk",
                "created": 0,
                "model": request["model"],
                "choices": [{"index": 0, "delta": message, "finish_reason": "stop"}],
                "usage": {"prompt_tokens": 1, "completion_tokens": 1, "total_tokens": 2},
            }
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            self.wfile.write(f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n".encode())

    return ThreadingHTTPServer(("127.0.0.1", 0), Handler)


def run_verifiers(base_url: str) -> None:
    options = {
        "--model": "mock",
        "--client.base-url": base_url,
        "--client.api-key-var": "MOCK_API_KEY",
        "--env.agent.runtime.type": "subprocess",
        "--env.agent.harness.id": "null",
        "--env.taskset.suite": SUITE,
        "--env.taskset.size": SIZE,
        "--env.taskset.seed": SEED,
        "--env.taskset.steps": STEPS,
        "--env.taskset.system": "true",
        "--env.taskset.shots": SHOTS,
        "--max-concurrent": 2,
        "--output-dir": "outputs",
    }
    words = [str(word) for option in options.items() for word in option]
    subprocess.run(["vf-eval", "scenc_tasks", "--no-push", "--no-rich", *words], stdout=subprocess.DEVNULL, check=True)


def recorded_rewards() -> dict[str, float]:
    (log,) = Path("outputs").glob("*/traces.jsonl")
    with log.open(encoding="utf-8") as episodes:
        traces = [trace for episode in episodes for trace in json.loads(episode)["traces"]]
    # A rollout that failed has no reward.
    scored = [trace for trace in traces if trace.get("rewards", {}).get("correct")]
    return {trace["task"]["data"]["id"]: trace["rewards"]["correct"]["score"] for trace in scored}


if __name__ == "__main__":
    if sys.argv[1:] == [INSIDE_FLAG]:
        evaluate()
    else:
        main()
