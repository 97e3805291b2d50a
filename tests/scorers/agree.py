"""The Rust and Python scorers give the same verdicts: agree.py SCENC

verdicts.json lists replies as [verdict, a part of the right answer, what replaces it].
final.json lists replies as [verdict under `--read final`, scenario, text].
words.json lists replies to the suite in words/ as [verdict, verdict under `--read final`, row, text].
"""

import collections
import itertools
import json
import random
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SCENC = str(Path(sys.argv[1]).resolve())
WORDS = Path(__file__).with_name("words")
CLOAKROOM = Path(__file__).with_name("cloakroom")
SHARED_KEYS = ["reading", "total", "passed", "void", "groups_total", "groups_passed", "verdicts"]
TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|-?\d+|\w+|\S')
ODD_TOKENS = [
    *"null true false 0 -0 -0.0 1 1.0 1e2 -1 01 NaN Infinity 1e400 9007199254740992 [] {} , : } ] ' \\".split(),
    *['""', '"null"', '"\\ud800"', '"\ud800"', '"\\ud83d\\ude00"', '"\x00"', '"\x7f"', "\ufeff", "\x0c", "\u2028", ""],
    *["9" * 308, "9" * 309, "9" * 5000, "[" * 62 + "]" * 62, "[" * 64 + "]" * 64, "[" * 3000],
]
# What models write around an answer.
SURROUNDINGS = [
    *"<think> </think> </think> <answer> </answer>".split(),
    *'{ } [ ] [ ] , : " \\ {} [] null 1 - tru ``` ```json So: 答案 \ud800 \ufffd'.split(),
    *["\n", " ", "\r", '{"a":', '{"a": 1,', '"a\\"', '"a\\\n', '"\\\r"', "{'a': 1}"],
]
# What may stand in or around a reply in words: white space, stops, separators, and letters whose case is odd.
ODD_WORDS = [
    *" \t\n\r\x0b\x1c\x1f\x85\xa0\u2003\u200b\u2028\u3000\ufeff.。,，、;()（）-+0ßẞİıſ\u212aςΣǅ\ua7cbᲐ\ud800\ufffd",
    *[", ", "..", "none", "nothing", "无", "milk", "minutes", "٣", "9" * 18, "9" * 19, "(A)", "e"],
    *"<think> </think> </think> <answer> </answer>".split(),
]
# Its answer has the types that no shipped suite's has.
WIDE_CONTRACT = """
contract wide {
  enum Kind { a, b }
  symbol Id
  record Row { key: list<int(0..2)>, kind: Kind? }
  actions Move { go(by: int(-2..2)) {}; stay() {} }
  state {
    rows: table<Row, key> = []
    by_kind: map<Kind, set<Id> unordered> = {}
    names: map<text, bool?> = {}
    groups: list<set<Kind> unordered> unordered = []
    moves: list<Move> unordered = []
  }
}
"""


def run(*command):
    return subprocess.run(command, check=True, stdout=subprocess.PIPE).stdout


def rows_of(release):
    stem = json.loads((release / "manifest.json").read_bytes())["name"].replace("-", "_")
    return [json.loads(line) for line in (release / f"{stem}.jsonl").read_bytes().splitlines()]


def verdicts(release, records, reading="strict"):
    """Scores with both, and gives the verdicts on which they agree."""
    responses = release.parent / "responses.jsonl"
    responses.write_text("".join(json.dumps(record) + "\n" for record in records))
    rust = json.loads(run(SCENC, "score", release, responses, "--json", "--read", reading))
    python = json.loads(run(sys.executable, "-I", release / "strict_scorer.py", responses, "--read", reading))
    for record, one, other in zip(records, rust["results"], python["results"], strict=True):
        assert (one["id"], one["verdict"]) == (other["id"], other["verdict"]), (one, other, record)
    assert [rust[key] for key in SHARED_KEYS] == [python[key] for key in SHARED_KEYS]
    return {result["id"]: result["verdict"] for result in rust["results"]}


def reshaped(rng, value):
    """The value with some lists and keys shuffled, and now and then a member repeated or dropped."""
    if isinstance(value, dict):
        return {key: reshaped(rng, value[key]) for key in rng.sample(list(value), len(value))}
    if not isinstance(value, list):
        return value
    items = [reshaped(rng, item) for item in value]
    change = rng.randrange(12)
    if change < 3:
        rng.shuffle(items)
    elif change == 3 and items:
        items.append(reshaped(rng, rng.choice(items)))
    elif change == 4:
        items = items[1:]
    return items


def mutated(rng, answer):
    text = json.dumps(reshaped(rng, answer), ensure_ascii=rng.random() < 0.5, indent=rng.choice([None, 1]))
    tokens = list(TOKEN.finditer(text))
    token, change = rng.choice(tokens), rng.randrange(6)
    if change < 2:
        return text
    if change == 2:
        return text[: rng.randrange(len(text))] + text[rng.randrange(len(text)) :]
    new = rng.choice(tokens).group() if change == 3 else rng.choice(ODD_TOKENS)
    return text[: token.start()] + new + text[token.end() :]


def surrounded(rng, answer):
    """One to three mutations, among tags, prose and stray JSON."""
    parts = [mutated(rng, answer) for _ in range(rng.choice([1, 1, 2, 3]))]
    parts += rng.choices(SURROUNDINGS, k=rng.randrange(7))
    rng.shuffle(parts)
    return "".join(parts)


def write_suite(folder, source, languages):
    folder.mkdir()
    (folder / "main.scn").write_text(source, "utf-8")
    (folder / "suite.yaml").write_text(f"{{edition: 1, name: test, version: 1, licence: MIT, languages: {languages}}}")
    return folder


def check_final_table(folder):
    table = json.loads(Path(__file__).with_name("final.json").read_bytes())
    run(SCENC, "build", write_suite(folder / "final", table["source"], "[en]"), "--out", folder / "release")
    for verdict, scenario, text in table["cases"]:
        reply = text.replace("RIGHT", table["right"]).replace("WRONG", table["wrong"])
        records = [{"id": row["id"], "response": reply} for row in rows_of(folder / "release")]
        assert verdicts(folder / "release", records, "final")[f"{scenario}-en"] == verdict, reply


def check_table(folder):
    for group in json.loads(Path(__file__).with_name("verdicts.json").read_bytes()):
        run(SCENC, "build", group["suite"], "--out", folder / "release")
        rows = rows_of(folder / "release")
        for verdict, old, new in group["cases"]:
            reply = group["right"].replace(old, new, 1)
            records = [{"id": row["id"], "response": reply} for row in rows]
            assert verdicts(folder / "release", records)[group["id"]] == verdict, reply


def check_mutations(folder):
    wide = write_suite(folder / "wide", WIDE_CONTRACT, "[en, zh]")
    rng, seen = random.Random(1), {"strict": collections.Counter(), "final": collections.Counter()}
    for suite in ["patch-contracts", "reservation-replay", "boxes", "ledger", wide]:
        run(SCENC, "generate", suite, "--count", "1000", "--steps", "6", "--out", folder / "release")
        rows = rows_of(folder / "release")
        for reply in (mutated, surrounded):
            records = [{"id": row["id"], "response": reply(rng, row["expected_state"])} for row in rows]
            records[7] = {"id": records[7]["id"], "error": "timeout"}
            records[8].update(response='"\ufffd"', ill_formed=True)
            strict, final = (verdicts(folder / "release", records, reading) for reading in seen)
            assert all(final[row] == "pass" for row in strict if strict[row] == "pass")
            seen["strict"].update(strict.values())
            seen["final"].update(final.values())
    assert seen["final"]["pass"] > seen["strict"]["pass"] + 500, seen
    for reading, counts in seen.items():
        assert all(counts[verdict] > 500 for verdict in ["pass", "parse", "schema", "value"]), counts
        print(f"under `{reading}` the scorers agree on {counts.total()} mutations: {dict(counts)}")


def check_words_table(folder):
    """One run for each line of the table, in which every other row is right."""
    table = json.loads(WORDS.with_suffix(".json").read_bytes())
    for reply, cases in table.items():
        run(SCENC, "build", WORDS, "--reply", reply, "--out", folder / "release")
        right = {row["id"]: row["target"] for row in rows_of(folder / "release")}
        while cases:
            taken = {case[2]: case for case in cases}
            cases = [case for case in cases if case not in taken.values()]
            records = [{"id": row, "response": taken[row][3] if row in taken else right[row]} for row in right]
            for at, reading in enumerate(["strict", "final"]):
                found = verdicts(folder / "release", records, reading)
                assert all(found[row] == case[at] for row, case in taken.items()), (reading, found, taken)


def reworded(rng, target, other):
    text = rng.choice([target, target, target, other, f"{target}, {other}"])
    text = rng.choice([str, str, str.upper, str.lower, str.title, str.casefold])(text)
    for _ in range(rng.choice([0, 0, 1, 1, 2, 4])):
        at = rng.choice([0, len(text), rng.randint(0, len(text))])
        text = text[:at] + rng.choice(ODD_WORDS) + text[at + rng.choice([0, 0, 1]) :]
    return text


def check_rewordings(folder):
    rng, seen = random.Random(2), collections.Counter()
    for reply, count in [("text", "800"), ("choice", "200")]:
        run(SCENC, "generate", WORDS, "--reply", reply, "--count", count, "--steps", "4", "--out", folder / "release")
        rows = rows_of(folder / "release")
        for reading in ["strict", "final"]:
            texts = (reworded(rng, row["target"], rng.choice(rows)["target"]) for row in rows)
            records = [{"id": row["id"], "response": text} for row, text in zip(rows, texts, strict=True)]
            seen.update(verdicts(folder / "release", records, reading).values())
    assert all(seen[verdict] > 200 for verdict in ["pass", "parse", "value"]), seen
    print(f"the scorers agree on {seen.total()} replies in words and letters: {dict(seen)}")


def check_letter_case(folder):
    """The names hold every letter that has a case in Python's Unicode, and each reply is in the other case."""
    letters = [letter for letter in map(chr, range(0x20000)) if letter.swapcase() != letter and letter.isalpha()]
    contract = 'contract c { symbol S; state { s: S = "x" }; fn f() -> S = s }\n'
    names = {at: "".join(letters[at : at + 4]) for at in range(0, len(letters), 4)}
    scenarios = (f'scenario s{at} {{ family f; set s = "{name}{at}"; ask f() }}\n' for at, name in names.items())
    suite = write_suite(folder / "letters", contract + "".join(scenarios), "[en], accept_warnings: [repeated-problem]")
    (suite / "templates").mkdir()
    (suite / "templates/en.yaml").write_text("questions: {f: What is s?}")
    run(SCENC, "build", suite, "--reply", "text", "--out", folder / "release")
    records = [{"id": row["id"], "response": row["target"].swapcase()} for row in rows_of(folder / "release")]
    assert 200 < list(verdicts(folder / "release", records).values()).count("pass") < len(records)


def episode(rng, row, case):
    """The right replies but for one or two, with or without the user's messages, and now and then cut short."""
    said = [{"role": "assistant", "content": turn["reply"] or row["target"]} for turn in case["turns"]]
    for message in rng.sample(said, rng.choice([0, 1, 1, 2])):
        right = message["content"]
        if right.startswith("{"):
            message["content"] = rng.choice([mutated, surrounded])(rng, json.loads(right))
        else:
            message["content"] = reworded(rng, right, "(B)")
        message.update(rng.choice([{}] * 20 + [{"finish_reason": "abort"}, {"ill_formed": True}]))
    asked = [{"role": "user", "content": turn} for turn in row["turns"]]
    whole = [{"role": "system", "content": row["preamble"]}, *itertools.chain(*zip(asked, said, strict=True))]
    messages = rng.choice([said, whole])[: rng.choice([None] * 9 + [2])]
    return {"id": row["id"], "messages": rng.choice([list, json.dumps])(messages)}


def check_episodes(folder):
    rng, seen, release = random.Random(3), collections.Counter(), folder / "release"
    for suite, *flags in [
        (CLOAKROOM,),
        ("reservation-replay", "--steps-per-turn=2"),
        ("ledger", "--steps-per-turn=3"),
        (WORDS, "--reply=text"),
        ("swaps", "--reply=choice"),
    ]:
        drawing = ["--count=150", "--steps=5", "--lang=en", "--deliver=turns", *flags]
        run(SCENC, "generate", suite, *drawing, "--out", release)
        cases = map(json.loads, (release / "cases.jsonl").read_bytes().splitlines())
        records = [episode(rng, row, case) for row, case in zip(rows_of(release), cases, strict=True)]
        for reading in ["strict", "final"]:
            seen.update(verdicts(release, records, reading).values())
    assert len(seen) == 5 and min(seen.values()) > 10, seen
    print(f"the scorers agree on {seen.total()} episodes: {dict(seen)}")
    other_turn = [{"role": "user", "content": "Hello."}]
    for change in [{"messages": other_turn}, {"messages": None, "response": "(A)"}, {"protocol": {"deliver": "tools"}}]:
        assert len(refusals(release, [records[0] | change, *records[1:]])) == 2, change


def refusals(release, records):
    """The error of each scorer that refuses the records."""
    responses = release.parent / "responses.jsonl"
    responses.write_text("".join(json.dumps(record) + "\n" for record in records))
    commands = [[SCENC, "score", release, responses], [sys.executable, "-I", release / "strict_scorer.py", responses]]
    outcomes = [subprocess.run(command, capture_output=True, encoding="utf-8") for command in commands]
    return [outcome.stderr for outcome in outcomes if outcome.stderr.startswith("error:")]


def check_other_deliveries(folder):
    rng, release = random.Random(4), folder / "release"
    run(SCENC, "generate", CLOAKROOM, "--count=50", "--steps=4", "--system", "--shots=2", "--out", release)
    records = [{"id": row["id"], "response": mutated(rng, row["expected_state"])} for row in rows_of(release)]
    assert {"pass", "parse"} <= set(verdicts(release, records).values())
    run(SCENC, "build", CLOAKROOM, "--deliver=tools", "--out", release)
    (refusal,) = refusals(release, [{"id": row["id"], "messages": []} for row in rows_of(release)])
    assert "contract" in refusal and "`scenc score`" in refusal


with tempfile.TemporaryDirectory() as temporary:
    check_table(Path(temporary))
    check_final_table(Path(temporary))
    check_mutations(Path(temporary))
    check_words_table(Path(temporary))
    check_rewordings(Path(temporary))
    check_letter_case(Path(temporary))
    check_episodes(Path(temporary))
    check_other_deliveries(Path(temporary))
