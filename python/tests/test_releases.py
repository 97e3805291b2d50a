import json
from pathlib import Path

import pytest

import scenc
from support import answer, files_in, run_scenc


def json_lines(path):
    with open(path, encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def test_build_writes_what_the_command_writes(reservations):
    reservations.build("ours")
    assert run_scenc("build", "reservation-replay", "--out", "theirs").returncode == 0
    assert files_in("ours") == files_in("theirs")


def test_generate_writes_what_the_command_writes(reservations):
    release = reservations.generate(Path("ours"), count=5, seed=3, steps=(4, 8), expose=["ignores-rooms"])
    flags = ["--count", 5, "--seed", 3, "--steps", "4..8", "--expose", "ignores-rooms", "--out", "theirs"]
    assert run_scenc("generate", "reservation-replay", *flags).returncode == 0
    assert files_in("ours") == files_in("theirs")
    assert len(release) == 15


def test_items_are_the_rows_with_their_steps(reservations):
    reservations.build("release")
    release = scenc.open_release("release")
    steps = {case["pair_id"]: case["steps"] for case in json_lines("release/cases.jsonl")}
    rows = json_lines("release/reservation_replay.jsonl")
    assert list(release) == [{**row, "steps": steps[row["pair_id"]]} for row in rows]
    assert (release.name, release.version) == (reservations.name, reservations.version)
    assert (release.languages, len(release)) == (reservations.languages, len(rows))


def test_verify_finds_an_edit(walk):
    release = walk.build("release")
    assert release.verify() is None
    rows = Path("release/walk.jsonl")
    rows.write_text(rows.read_text().replace("true", "false"))
    with pytest.raises(scenc.Error, match=r"walk\.jsonl"):
        release.verify()


@pytest.fixture
def responses(release):
    """A third each are right, right after some prose, and the answer to another row."""
    items = list(release)
    texts = [
        [answer(item), f"So: {answer(item)}", answer(items[index - 3])][index % 3] for index, item in enumerate(items)
    ]
    return {item["id"]: text for item, text in zip(items, texts, strict=True)}


def write_responses(path, responses):
    Path(path).write_text("".join(json.dumps({"id": key, "response": text}) + "\n" for key, text in responses.items()))


def test_score_gives_the_commands_report_from_files_and_from_memory(reservations, responses):
    release = reservations.build("release")
    write_responses("responses.jsonl", responses)
    expected = json.loads(run_scenc("score", "release", "responses.jsonl", "--json", "--read", "final").stdout)
    assert expected["passed"] == len(release) * 2 // 3
    records = ({"id": key, "response": text, "other": object()} for key, text in responses.items())
    for given in ("responses.jsonl", [Path("responses.jsonl")], responses, records):
        assert release.score(given, read="final") == expected


def test_judge_agrees_with_score(release, responses):
    failures = {failure["id"]: failure for failure in release.score(responses)["failures"]}
    assert len(failures) == len(release) * 2 // 3
    for item in release:
        result = release.judge(item, responses[item["id"]])
        failure = failures.get(item["id"], {"verdict": "pass", "mistakes": []})
        for name in ("verdict", "mistakes", "step", "path", "problem"):
            assert getattr(result, name) == failure.get(name)


def test_score_compares_runs_and_takes_one_language(release, responses):
    write_responses("a.jsonl", responses)
    write_responses("b.jsonl", dict.fromkeys(responses, "{}"))
    report = release.score(["a.jsonl", "b.jsonl"], language="en")
    assert [run["passed"] for run in report["runs"]] == [len(release) // 3, 0]
    assert report["comparisons"][0]["difference"] == 1


def test_score_takes_failed_calls_and_broken_text(release, responses):
    first, second, third = list(responses)[:3]
    report = release.score({**responses, first: None, second: float("nan"), third: "\ud800"})
    assert [result["verdict"] for result in report["results"][:3]] == ["error", "error", "parse"]


def test_score_refuses_a_missing_id_without_naming_a_temporary_folder(release, responses):
    missing, _ = responses.popitem()
    with pytest.raises(scenc.Error, match=missing) as caught:
        release.score(responses)
    assert "scenc-" not in str(caught.value)
