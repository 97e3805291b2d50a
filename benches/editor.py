"""Times how soon the language server's diagnostics follow an edit, beside a run of `scenc check`."""

import json
import statistics
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any

from measure import SHIPPED, build_scenc, measure

EDITS = 21
MANY = 1_000


class Server:
    def __init__(self, scenc: Path) -> None:
        self.process = subprocess.Popen([scenc, "lsp"], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        self.send({"id": 0, "method": "initialize", "params": {"capabilities": {}}})

    def send(self, message: dict[str, Any]) -> None:
        assert self.process.stdin
        body = json.dumps({"jsonrpc": "2.0", **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self) -> Any:
        assert self.process.stdout
        length = int(self.process.stdout.readline().split(b":")[1])
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(length))

    def open(self, path: Path) -> None:
        document = {"uri": path.as_uri(), "version": 0, "text": path.read_text()}
        self.send({"method": "textDocument/didOpen", "params": {"textDocument": document}})

    def time_edit(self, path: Path, text: str, is_faulty: bool) -> float:
        """The seconds from sending the text until its diagnostics have come."""
        self.version += 1
        document = {"uri": path.as_uri(), "version": self.version}
        start = time.perf_counter()
        change = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send({"method": "textDocument/didChange", "params": change})
        while (published := self.receive().get("params") or {}).get("version") != self.version:
            pass
        seconds = time.perf_counter() - start
        assert any(one["severity"] == 1 for one in published["diagnostics"]) == is_faulty
        return seconds


def time_edits(scenc: Path, path: Path, addition: str, is_faulty: bool) -> str:
    server = Server(scenc)
    server.open(path)
    text = path.read_text()
    # The first edit also waits for the check of the file as it was opened.
    seconds = [server.time_edit(path, f"{text}{addition} {edit}\n", is_faulty) for edit in range(EDITS + 1)][1:]
    server.process.kill()
    server.process.wait()
    return f"{statistics.median(seconds) * 1000:.0f} ms ({max(seconds) * 1000:.0f})"


def report(scenc: Path, name: str, suite: Path) -> None:
    source = max(suite.glob("*.scn"), key=lambda path: path.stat().st_size)
    cells = [
        time_edits(scenc, source, "// edit", is_faulty=False),
        time_edits(scenc, suite / "templates/en.yaml", "# edit", is_faulty=False),
        time_edits(scenc, source, "scenario", is_faulty=True),
    ]
    check = statistics.median(measure(scenc, "check", suite).seconds for _ in range(5))
    print(f"| {name} | {' | '.join(cells)} | {check * 1000:.0f} ms |", flush=True)


def add_scenarios(scenc: Path, suite: Path) -> None:
    """Adds the source of `MANY` generated scenarios, in one file."""
    release = suite.parent / "release"
    measure(scenc, "generate", suite, f"--count={MANY}", "--steps=10", "--lang=en", "--format=jsonl", "--out", release)
    with (suite / "generated.scn").open("w") as file:
        for line in (release / "cases.jsonl").read_text().splitlines():
            subprocess.run([scenc, "show", release, json.loads(line)["pair_id"], "--scn"], stdout=file, check=True)


def main() -> None:
    scenc = build_scenc()
    for has_many in (False, True):
        print("\n| Suite | Edit to a `.scn` file | To a phrasebook | With a syntax error | `scenc check` |")
        print("|---|---|---|---|---|")
        for name in SHIPPED:
            with tempfile.TemporaryDirectory() as temporary:
                suite = Path(temporary).resolve() / name
                measure(scenc, "new", suite, "--from", name)
                if has_many:
                    add_scenarios(scenc, suite)
                report(scenc, f"`{name}`", suite)


if __name__ == "__main__":
    main()
