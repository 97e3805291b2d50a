"""Starts each harness on an export by its stated command, and reads the harness's own findings."""

import json
import math
from pathlib import Path
from typing import NamedTuple

from support import read_jsonl, run


class Findings(NamedTuple):
    verdicts: dict[str, str]
    pass_rate: float
    # Whatever the harness stored, as JSON text.
    stored: str
    # The reading that its results name.
    reading: str


class Inspect:
    target = "inspect"

    def run(self, command: str, folder: Path, url: str, **environment):
        command = command.replace("MODEL", "openai-api/local/mock") + " --ctl-server=false"
        server = {"LOCAL_BASE_URL": f"{url}/v1", "LOCAL_API_KEY": "none"}
        return run(command, folder, XDG_DATA_HOME=str(folder / ".data"), **server | environment)

    def findings(self, folder: Path, name: str) -> Findings:
        (log,) = (folder / "logs").glob(f"*_{name}_*.json")
        stored = json.loads(log.read_text("utf-8"))
        (score,) = stored["results"]["scores"]
        verdicts = {sample["id"]: sample["scores"][score["name"]]["explanation"] for sample in stored["samples"]}
        return Findings(verdicts, score["metrics"]["pass_rate"]["value"], json.dumps(stored), score["name"])


class LmEval:
    target = "lm-eval"

    def run(self, command: str, folder: Path, url: str, *, tries=1, **environment):
        arguments = f"model=mock,base_url={url}/v1/chat/completions,max_retries={tries},num_concurrent=8"
        command = command.replace("model=MODEL,base_url=URL/chat/completions", "ARGUMENTS")
        command = command.replace("ARGUMENTS", arguments).replace("BACKEND", "local-chat-completions")
        return run(command, folder, OPENAI_API_KEY="none", HF_HOME=str(folder / ".cache"), **environment)

    def findings(self, folder: Path, name: str) -> Findings:
        (file,) = folder.glob(f"logs/*/samples_{name}_*.jsonl")
        (summary,) = (json.loads(path.read_text("utf-8")) for path in folder.glob("logs/*/results_*.json"))
        samples = read_jsonl(file)
        verdicts = {sample["doc"]["id"]: sample["pass_rate"] for sample in samples}
        reading = summary["configs"][name]["metadata"]["reading"]
        return Findings(verdicts, summary["results"][name]["pass_rate,none"], json.dumps(samples), reading)


class Kaggle:
    target = "kaggle"

    def run(self, command, folder: Path, url: str, **environment):
        return run(command, folder, MODEL_PROXY_URL=url, MODEL_PROXY_API_KEY="none", LLM_DEFAULT="mock", **environment)

    def findings(self, folder: Path, name: str) -> Findings:
        (file,) = folder.glob(f"{name}-*.run.json")
        stored = json.loads(file.read_text("utf-8"))
        results = [row["results"][0]["dictResult"] for row in stored["subruns"]]
        has_score = stored["state"].endswith("COMPLETED")
        pass_rate = stored["results"][0]["numericResult"].get("value", 0) if has_score else math.nan
        verdicts = {result["id"]: result["verdict"] for result in results}
        (reading,) = {result["reading"] for result in results}
        assert f"the {reading} reading" in stored["taskVersion"]["description"]
        return Findings(verdicts, pass_rate, json.dumps(stored), reading)
