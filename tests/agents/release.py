"""Has agents play a release through `scenc run`, and has `scenc score` judge them."""

import json
import subprocess
import sys

from server import serving


class Release:
    def __init__(self, scenc, folder, making):
        """`making` is the command that writes the release, without its `--out`."""
        self.scenc = scenc
        self.folder = folder
        self.command(*making, "--out", folder)

    def command(self, *arguments):
        done = subprocess.run([self.scenc, *map(str, arguments)], capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            sys.exit(f"scenc {arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def play(self, agents, flags):
        """What `score --json` says of each agent, by its name. Both `run` and `score` get the flags."""
        files = {name: f"{self.folder}-{name}.jsonl" for name in agents}
        with serving(agents) as server:
            for name, file in files.items():
                try:
                    self.command("run", self.folder, "--base-url", server.url, "--model", name, "--out", file, *flags)
                finally:
                    if server.crashes:
                        sys.exit(f"the agent `{name}` crashed:\n{server.crashes[0]}")
        report = json.loads(self.command("score", self.folder, *files.values(), "--json", *flags))
        return {run["model"]: run for run in report.get("runs", [report])}
