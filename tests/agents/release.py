"""Generates a release, has agents play it through `scenc run`, and has `scenc score` judge them."""

import json
import subprocess
import sys
from pathlib import Path

SCENARIOS = Path(__file__).resolve().parents[2] / "scenarios"
LANGUAGES = ["en", "zh", "mixed"]


class Release:
    """At least `episodes` rows: each scenario comes in every language."""

    def __init__(self, scenc, suite, folder, episodes, *flags):
        self.scenc = scenc
        self.folder = folder
        scenarios = -(-episodes // len(LANGUAGES))
        self.episodes = scenarios * len(LANGUAGES)
        self.command("generate", SCENARIOS / suite, "--count", scenarios, "--format", "jsonl", "--out", folder, *flags)

    def command(self, *arguments):
        done = subprocess.run([self.scenc, *map(str, arguments)], capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            sys.exit(f"scenc {arguments[0]} failed:\n{done.stdout}{done.stderr}")
        return done.stdout

    def play(self, server, models):
        """The results of each model, one for each episode."""
        files = [f"{self.folder}-{index}.jsonl" for index in range(len(models))]
        for model, file in zip(models, files):
            try:
                self.command("run", self.folder, "--base-url", server.url, "--model", model, "--out", file)
            finally:
                if server.crashes:
                    sys.exit(f"the agent `{model}` crashed:\n{server.crashes[0]}")
        report = json.loads(self.command("score", self.folder, *files, "--json"))
        results = {run["model"]: run["results"] for run in report.get("runs", [report])}
        assert [len(results[model]) for model in models] == [self.episodes] * len(models)
        return results
