"""Inspect, lm-eval and the Kaggle SDK send each prompt unchanged, and reach the verdicts of `scenc score`.

Each runs the release of hard values by the command that its export states. It then runs all the
others in one process, since starting a harness takes longer than a release does.
"""

import json
import math
import sys
from pathlib import Path

import pytest

from harnesses import Inspect, Kaggle, LmEval
from mock_model import Mock
from support import HARD, PROMPTED, WORDED, Release, fenced, read_jsonl, run, scenc

OTHERS = [*PROMPTED, *WORDED, "shots", *(name for name in HARD if name != "nested")]


def assert_agree(mock: Mock, release: Release, log: Path, verdicts: dict[str, str], pass_rate: float) -> None:
    """Holds what the harness found, and what `scenc score` reads in its log, against the planned replies."""
    planned, read = mock.report(release, log.parent), release.score(log)
    assert verdicts == {result["id"]: result["verdict"] for result in planned["results"]}
    assert math.isnan(pass_rate) if planned["void"] else pass_rate == pytest.approx(planned["passed"] / len(verdicts))
    for key in ("total", "passed", "void", "groups_passed"):
        assert read[key] == planned[key]
    for found, wanted in zip(read["results"], planned["results"], strict=True):
        # Each harness words a failed call in its own way.
        assert found == wanted or found["verdict"] == wanted["verdict"] == "error"
    assert read["model"].endswith("mock")


def export_all(releases, target: str, folder: Path) -> list[Release]:
    chosen = [releases(name) for name in OTHERS]
    for release in chosen:
        release.export(target, folder / release.name)
    return chosen


def test_the_plan_holds_every_verdict_and_both_policies(releases, tmp_path):
    chosen = [releases(name) for name in ["nested", *OTHERS]]
    reports = [Mock(chosen).report(release, tmp_path) for release in chosen]
    assert all(reports[0]["verdicts"].values())
    assert {report["void"] for report in reports if report["verdicts"]["error"]} == {True, False}


class TestInspect:
    def run(self, command: str, folder: Path, mock: Mock) -> None:
        Inspect().run(command, folder, mock.url)

    def check(self, mock: Mock, release: Release, log: Path, dumped: dict) -> None:
        verdicts = {sample["id"]: sample["scores"]["strict"]["explanation"] for sample in dumped["samples"]}
        metrics = dumped["results"]["scores"][0]["metrics"]
        assert metrics["failed_calls"]["value"] == list(verdicts.values()).count("error")
        assert_agree(mock, release, log, verdicts, metrics["pass_rate"]["value"])

    def test_the_stated_command(self, releases, tmp_path):
        release, out = releases("nested"), tmp_path / "out"
        with Mock([release]) as mock:
            self.run(release.export("inspect", out), out, mock)
        mock.assert_each_prompt_came_unchanged()
        (log,) = (out / "logs").glob("*.eval")
        dumped = json.loads(run(["inspect", "log", "dump", log]).stdout)
        self.check(mock, release, log, dumped)
        self.check(mock, release, out / "logs", dumped)
        assert "the mock refuses this call" in scenc("score", release.folder, log).stdout

    def test_every_release_with_json_logs_in_one_folder(self, releases, tmp_path):
        chosen = export_all(releases, "inspect", tmp_path)
        tasks = " ".join(f"{release.name}/task.py" for release in chosen)
        with Mock(chosen) as mock:
            self.run(f"inspect eval {tasks} --model MODEL --log-format json", tmp_path, mock)
        mock.assert_each_prompt_came_unchanged()
        for release in chosen:
            (log,) = (tmp_path / "logs").glob(f"*_{release.name}_*.json")
            self.check(mock, release, tmp_path / "logs", json.loads(log.read_text("utf-8")))

    def test_epochs_are_runs_and_a_void_archive_is_read(self, releases, tmp_path):
        release, out = releases("reservation-replay"), tmp_path / "out"
        with Mock([release]) as mock:
            self.run(release.export("inspect", out) + " --epochs 2", out, mock)
        runs = release.score(out / "logs")["runs"]
        assert [(one["run"], one["void"]) for one in runs] == [("epoch 1", True), ("epoch 2", True)]


class TestLmEval:
    def run(self, command: str, folder: Path, mock: Mock) -> None:
        told = LmEval().run(command, folder, mock.url).stderr
        assert told.count("warning: this backend does not say how a reply ended") == ("run.py" not in command)
        mock.assert_each_prompt_came_unchanged()

    def check(self, mock: Mock, release: Release, logs: Path) -> None:
        (samples,) = logs.glob(f"*/samples_{release.name}_*.jsonl")
        (summary,) = logs.glob("*/results_*.json")
        verdicts = {sample["doc"]["id"]: sample["pass_rate"] for sample in read_jsonl(samples)}
        metrics = json.loads(summary.read_text("utf-8"))["results"][release.name]
        assert metrics["failed_calls,none"] == list(verdicts.values()).count("error")
        for log in (samples, logs):
            assert_agree(mock, release, log, verdicts, metrics["pass_rate,none"])
        assert "--log_samples" in scenc("score", release.folder, summary, status=1).stderr

    def test_the_stated_command(self, releases, tmp_path):
        release, out = releases("nested"), tmp_path / "out"
        with Mock([release]) as mock:
            self.run(release.export("lm-eval", out), out, mock)
        self.check(mock, release, out / "logs")

    def test_a_backend_of_its_own(self, releases, tmp_path):
        release, out = releases("nested"), tmp_path / "out"
        release.export("lm-eval", out)
        with Mock([release], fails_calls=False) as mock:
            self.run(fenced(out / "README.md", "sh")[1], out, mock)
        self.check(mock, release, out / "logs")

    def test_a_backend_of_its_own_is_refused_for_messages(self, releases, tmp_path):
        release = releases("shots")
        release.export("lm-eval", tmp_path / "out")
        assert "use run.py" in run(["python", "-c", "import task; task.dataset()"], tmp_path / "out", status=1).stderr

    def test_every_release(self, releases, tmp_path):
        chosen = export_all(releases, "lm-eval", tmp_path)
        tasks = ",".join(release.name for release in chosen)
        command = f"python {chosen[0].name}/run.py --model_args ARGUMENTS --include_path . --tasks {tasks}"
        with Mock(chosen) as mock:
            self.run(command, tmp_path, mock)
        for release in chosen:
            self.check(mock, release, tmp_path / "logs")


class TestKaggle:
    # A void score is an exception, after which the next release must still run.
    RUN_EACH = """
import contextlib, runpy, sys
sys.path.append(sys.argv[1])
for folder in sys.argv[1:]:
    with contextlib.suppress(RuntimeError):
        runpy.run_path(f"{folder}/task.py", run_name="__main__")
"""

    def run(self, command, folder: Path, mock: Mock) -> None:
        Kaggle().run(command, folder, mock.url)
        mock.assert_each_prompt_came_unchanged()

    def check(self, mock: Mock, release: Release, folder: Path) -> None:
        (file,) = folder.glob(f"{release.name}-*.run.json")
        found = Kaggle().findings(folder, release.name)
        for log in (file, folder):
            assert_agree(mock, release, log, found.verdicts, found.pass_rate)
        definition = folder / f"{release.name}.task.json"
        assert ".run.json" in scenc("score", release.folder, definition, status=1).stderr

    def test_the_stated_command(self, releases, tmp_path):
        release, out = releases("nested"), tmp_path / "out"
        with Mock([release]) as mock:
            self.run(release.export("kaggle", out), out, mock)
        self.check(mock, release, out)

    def test_every_release(self, releases, tmp_path):
        chosen = export_all(releases, "kaggle", tmp_path)
        with Mock(chosen) as mock:
            self.run([sys.executable, "-c", self.RUN_EACH, *(release.name for release in chosen)], tmp_path, mock)
        for release in chosen:
            self.check(mock, release, tmp_path)
