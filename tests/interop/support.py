"""The binary, and plain readers of what it writes."""

import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
SHIPPED = {folder.name: folder for folder in sorted((HERE / "../../dist").resolve().iterdir())}
# Inspect plays the others in python/tests/test_inspect.py, where the package that it needs is installed.
PROMPTED = [
    name for name, folder in SHIPPED.items() if "deliver" not in json.loads((folder / "manifest.json").read_bytes())
]
# Their replies are not JSON.
WORDED = ["text", "choice"]
HARD = ["nested", "dates", "shapes", "empty"]


def run(command, folder=None, *, status=0, **environment) -> subprocess.CompletedProcess:
    """A command given as text goes through the shell, as a reader of a README would send it."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["SCENC_INSPECT_BIN"], os.environ["PATH"]])
    # Every server is on loopback, and a test that wants a proxy names its own.
    inherited = {name: value for name, value in os.environ.items() if not name.upper().endswith("_PROXY")}
    done = subprocess.run(
        command,
        shell=isinstance(command, str),
        cwd=folder,
        env=inherited | {"PATH": path} | environment,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        timeout=300,
    )
    assert done.returncode == status, f"{command}\n{done.stdout[-3000:]}\n{done.stderr[-6000:]}"
    return done


def scenc(*arguments, status=0) -> subprocess.CompletedProcess:
    return run([os.environ["SCENC"], *arguments], status=status)


def read_jsonl(path: Path) -> list[dict]:
    with path.open("rb") as lines:
        return [json.loads(line) for line in lines]


def fenced(readme: Path, language: str) -> list[str]:
    return re.findall(rf"^```{language}\n(.*?)\n```$", readme.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def verdicts_of(report: dict) -> dict[str, str]:
    return {result["id"]: result["verdict"] for result in report["results"]}


class Release:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.manifest = json.loads((folder / "manifest.json").read_text("utf-8"))
        self.name = self.manifest["name"]
        self.rows = read_jsonl(folder / f"{self.name.replace('-', '_')}.jsonl")

    def export(self, target: str, out: Path, *flags: str) -> str:
        """Exports to one place and moves the folder to `out`. Gives the command that it states."""
        first = out.with_name(f"{out.name}-before-the-move")
        told = scenc("export", self.folder, "--to", target, "--out", first, *flags).stderr
        first.rename(out)
        command = fenced(out / "README.md", "sh")[0]
        assert command in told or target == "batch"
        return command

    def score(self, responses: Path) -> dict:
        return json.loads(scenc("score", self.folder, responses, "--json").stdout)

    def score_as_stated(self, export: Path) -> dict:
        """Scores by the last command of an export's README."""
        command = fenced(export / "README.md", "sh")[-1].replace("RELEASE", shlex.quote(str(self.folder)))
        return json.loads(run([os.environ["SCENC"], *shlex.split(command)[1:], "--json"], export).stdout)
