#!/bin/sh
# Fills fuzz/corpus from the shipped suites and releases.
set -eu
cd "$(dirname "$0")/.."
corpus=fuzz/corpus
mkdir -p $corpus/parser $corpus/checker $corpus/responses $corpus/templates $corpus/episodes

for suite in scenarios/* templates/starter; do
    [ -f "$suite/suite.yaml" ] || continue
    name=$(basename "$suite")
    cp "$suite/suite.yaml" "$corpus/parser/$name.yaml"
    # The contract with one scenario at a time, since small inputs run faster.
    for file in "$suite"/*.scn; do
        cp "$file" "$corpus/parser/$name-$(basename "$file")"
        awk -v stem="$corpus/checker/$name-$(basename "$file" .scn)" -v contract="$suite/contract.scn" '
            /^scenario / {
                close(out); out = stem "-" ++count ".scn"
                while ((getline line < contract) > 0) print line > out
                close(contract)
            }
            out { print > out }' "$file"
    done
done

for release in dist/*; do
    name=$(basename "$release")
    rows=$release/$(echo "$name" | tr - _)
    stem=$corpus/responses/$name
    head -n 1 "$rows.jsonl" > "$stem-rows.jsonl"
    head -n 60 "$rows.csv" > "$stem-rows.csv"
    # Each line is an id, a tab and the right answer.
    head -n 3 "$rows.jsonl" | sed 's/^{"id": "\([^"]*\)".*"expected_state": \({.*}\)[^{}]*}$/\1	\2/' > "$stem.tsv"
    sed 's/[\\"]/\\&/g; s/\(.*\)	\(.*\)/{"id": "\1", "response": "\2", "run": 1}/' "$stem.tsv" > "$stem.jsonl"
    { echo '['; sed '$!s/$/,/' "$stem.jsonl"; echo ']'; } > "$stem.json"
    { echo 'Title'; echo 'ID,Response,error'; sed 's/"/""/g; s/\(.*\)	\(.*\)/\1,"\2",/' "$stem.tsv"; } > "$stem.csv"
    { printf 'id\tresponse\n'; cat "$stem.tsv"; } | iconv -f UTF-8 -t UTF-16 > "$stem.txt"
done

# Each reference solution, as the lines that `episodes` takes: a tool's name with its arguments, or a reply.
python3 - dist/shop/cases.jsonl $corpus/episodes <<'PYTHON'
import json, pathlib, sys

for line in pathlib.Path(sys.argv[1]).read_text().splitlines():
    case = json.loads(line)
    lines = []
    for turn in case["turns"]:
        lines += [f"{call['name']} {json.dumps(call['arguments'])}" for call in turn["calls"]]
        lines.append(json.dumps({"content": turn["reply"], "tool_calls": []}))
    pathlib.Path(sys.argv[2], case["pair_id"]).write_text("\n".join(lines))
PYTHON

# Each line of a book or a test that holds a template, under each of the target's 17 keys.
cat templates/*/en.yaml templates/builtin/edition-2/en.yaml tests/it/soundness/*.rs tests/it/limits/templates.rs |
    grep -o '{[{%].*[%}]}' | sort -u |
    awk -v stem=$corpus/templates/seed '{
        for (key = 17; key < 34; key++) {
            if (key > 17 && (NR + key) % 7) continue
            out = stem "-" NR "-" key
            printf "%c%s", key, $0 > out
            close(out)
        }
    }'
