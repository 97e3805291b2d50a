"""Times `scenc score` on stored episodes, beside plain Python, and measures what `scenc run` stores of one."""

import argparse
import hashlib
import itertools
import json
import multiprocessing
import sys
import tempfile
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from typing import Any

from measure import Cost, build_scenc, measure

Message = dict[str, Any]

JOBS = [("reservation-desk", "tools"), ("shop", "tools"), ("reservation-replay", "turns")]
# Episodes and steps. The first is the reference, and the others change one of the two.
SIZES = [(10_000, 10), (1_000, 10), (40_000, 10), (1_000, 100)]
STORED_STEPS = [10, 20, 40, 80]
STORED_EPISODES = 20
# The least that any script must do.
ONLY_PARSE = "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"


def lines_of(path: Path) -> Iterator[dict[str, Any]]:
    with path.open("rb") as lines:
        yield from map(json.loads, lines)


def transcripts(release: Path, suite: str) -> Iterator[tuple[dict[str, Any], list[Message]]]:
    """Each row, and its reference solution with one call in a message."""
    rows = lines_of(release / f"{suite.replace('-', '_')}.jsonl")
    for row, case in zip(rows, lines_of(release / "cases.jsonl"), strict=True):
        messages: list[Message] = []
        for asked, turn in zip(row["turns"], case["turns"], strict=True):
            messages.append({"role": "user", "content": asked})
            for call in turn.get("calls", []):
                function = {"name": call["name"], "arguments": json.dumps(call["arguments"])}
                made = {"id": f"call{len(messages):05}", "type": "function", "function": function}
                messages.append({"role": "assistant", "content": "", "tool_calls": [made]})
                messages.append({"role": "tool", "tool_call_id": made["id"], "content": json.dumps(call["result"])})
            messages.append({"role": "assistant", "content": turn["reply"]})
        yield row, messages


def write_episodes(release: Path, suite: str, episodes: Path) -> None:
    """With the hashes that `scenc run` stores. Every other one goes wrong in its last turn, which costs most."""
    tools = json.loads((release / "tools.json").read_bytes())["en"] if (release / "tools.json").exists() else None
    with episodes.open("w") as file:
        for number, (row, messages) in enumerate(transcripts(release, suite)):
            if number % 2:
                messages[-1]["content"] = f'{{"result": "wrong {number}"}}'
            sent = json.dumps([row["preamble"], None, row["turns"], tools], separators=(",", ":"), ensure_ascii=False)
            record = {
                "id": row["id"],
                "messages": messages,
                "model": "mock",
                "prompt_sha256": hashlib.sha256(row["prompt"].encode()).hexdigest(),
                "chat_sha256": hashlib.sha256(sent.encode()).hexdigest(),
            }
            file.write(json.dumps(record) + "\n")


def generate(scenc: Path, job: tuple[str, str], count: int, steps: int, release: Path) -> None:
    suite, deliver = job
    drawing = [f"--count={count}", f"--steps={steps}", f"--deliver={deliver}", "--lang=en", "--format=jsonl"]
    measure(scenc, "generate", suite, *drawing, "--seed=1", "--out", release)


def median(rounds: int, *command: object) -> str:
    costs: list[Cost] = sorted(measure(*command) for _ in range(rounds))
    return f"{costs[rounds // 2].seconds:.2f} s, {max(cost.mebibytes for cost in costs):.0f} MiB"


def time_scoring(scenc: Path, rounds: int, folder: Path) -> None:
    release, episodes = folder / "release", folder / "episodes.jsonl"
    print("| Suite | Episodes | Steps | File | `score` | With `--json --html` | Only parsing | `strict_scorer.py` |")
    print("|---|---|---|---|---|---|---|---|")
    # Another process writes the episodes, since a child's peak memory starts from its parent's.
    with multiprocessing.Pool(1) as pool:
        for (suite, deliver), (count, steps) in itertools.product(JOBS, SIZES):
            generate(scenc, (suite, deliver), count, steps, release)
            pool.apply(write_episodes, (release, suite, episodes))
            cells = [
                f"`{suite}`, {deliver} | {count:,} | {steps} | {episodes.stat().st_size / 1e6:.0f} MB",
                median(rounds, scenc, "score", release, episodes),
                median(rounds, scenc, "score", release, episodes, "--json", "--html", folder / "report.html"),
                median(rounds, sys.executable, "-c", ONLY_PARSE, episodes),
                median(rounds, sys.executable, release / "strict_scorer.py", episodes) if deliver == "turns" else "",
            ]
            print(f"| {' | '.join(cells)} |", flush=True)


def stored_bytes(scenc: Path, release: Path, suite: str, out: Path) -> int:
    """Plays the episodes one at a time, against a server on loopback that gives the reference solutions in order."""
    messages = itertools.chain.from_iterable(messages for _, messages in transcripts(release, suite))
    replies = (message for message in messages if message["role"] == "assistant")

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self) -> None:
            self.rfile.read(int(self.headers["Content-Length"]))
            body = json.dumps({"choices": [{"message": next(replies), "finish_reason": "stop"}]}).encode()
            self.send_response(200)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

        def log_message(self, *arguments: object) -> None:
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/v1"
        measure(scenc, "run", release, "--base-url", url, "--model=mock", "--concurrency=1", "--out", out)
        server.shutdown()
    if next(replies, None) is not None:
        sys.exit(f"an episode of {suite} ended early")
    return out.stat().st_size


def measure_storing(scenc: Path, folder: Path) -> None:
    print(f"| Bytes stored for each step | {' | '.join(f'{steps} steps' for steps in STORED_STEPS)} |")
    print("|---" * (len(STORED_STEPS) + 1) + "|")
    for suite, deliver in JOBS:
        cells = []
        for steps in STORED_STEPS:
            generate(scenc, (suite, deliver), STORED_EPISODES, steps, folder / "release")
            stored = stored_bytes(scenc, folder / "release", suite, folder / f"{suite}-{steps}.jsonl")
            cells.append(f"{stored / STORED_EPISODES / steps:,.0f}")
        print(f"| `{suite}`, {deliver} | {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenc", type=Path, help="the binary to measure, if not a release build of this repository")
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    scenc = arguments.scenc or build_scenc()
    with tempfile.TemporaryDirectory() as temporary:
        time_scoring(scenc, arguments.rounds, Path(temporary))
        print()
        measure_storing(scenc, Path(temporary))


if __name__ == "__main__":
    main()
