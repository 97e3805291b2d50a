"""Each harness meets what real servers do, and finds what `scenc score` finds in its log.

Starting a harness is slow, so one run meets every fault, each on a row of its own.
"""

import math
import shutil

import pytest

import certificates
from faulty_server import ASKED_WAIT, FAULTS, HEADERS, KEY, FaultyServer
from harnesses import Inspect, Kaggle, LmEval
from support import run, scenc, verdicts_of

FIELDS = ["max_tokens", "seed", "stop", "temperature"]
# One retry shows as much as three do.
INSPECT_FLAGS = " --log-format json --max-retries 1"

each_harness = pytest.mark.parametrize("harness", [Inspect(), LmEval(), Kaggle()], ids=lambda harness: harness.target)


def start(harness, release, out, url, *flags, **environment):
    command = release.export(harness.target, out, *flags)
    if harness.target == "inspect":
        command += INSPECT_FLAGS
    if harness.target == "lm-eval":
        environment["tries"] = 2
    return harness.run(command, out, url, **HEADERS, **environment)


@each_harness
def test_every_fault_over_tls_with_fields_left_out_and_the_final_reading(harness, releases, tmp_path):
    release = releases("patch-contracts")
    out = tmp_path / "out"
    authority, certificate = certificates.issue(tmp_path)
    with FaultyServer([release], refuses=FIELDS, certificate=certificate) as server, FaultyServer([]) as proxy:
        environment = {"SCENC_OMIT": ", ".join(FIELDS), "SSL_CERT_FILE": str(authority)}
        environment |= {"HTTPS_PROXY": proxy.url, "NO_PROXY": "localhost, 127.0.0.1"}
        done = start(harness, release, out, server.url, "--read", "final", **environment)

    found = harness.findings(out, release.name)
    report = release.score_as_stated(out)
    logs = out if harness.target == "kaggle" else out / "logs"
    assert "[error] a reply that the server broke off with `abort`" in scenc("score", release.folder, logs).stdout
    assert found.reading == report["reading"] == "final"
    assert found.verdicts == verdicts_of(report)
    assert found.pass_rate == pytest.approx(report["passed"] / report["total"])
    for row, result, (name, fault) in zip(release.rows, report["results"], FAULTS.items(), strict=False):
        arrivals = server.arrivals[row["prompt"]]
        assert result["verdict"] == (fault.final_verdict or fault.verdict), name
        assert fault.cause in found.stored, name
        assert (len(arrivals) > 1) == fault.is_retried, name
        if name in ("402 once", "429 once"):
            assert arrivals[1] - arrivals[0] >= ASKED_WAIT, name
    assert all(result["verdict"] == "pass" for result in report["results"][len(FAULTS) :])
    assert "look_it_up" in found.stored
    if harness.target == "inspect":
        # It logs no header, but keeps the message of the server that repeats the key.
        assert found.stored.count(KEY) == found.stored.count(f"{KEY} is ")
    else:
        assert KEY not in found.stored
        assert f"warning: {report['verdicts']['error']} of 36 calls failed" in done.stderr

    strictly = release.score(logs)
    assert [result["verdict"] for result in strictly["results"][: len(FAULTS)]] == [
        fault.verdict for fault in FAULTS.values()
    ]


@each_harness
def test_an_aborted_reply_through_a_proxy_voids_the_score(harness, releases, tmp_path):
    release = releases("reservation-replay")
    out = tmp_path / "out"
    faults = {name: FAULTS[name] for name in ("abort", "thinks aloud")}
    with FaultyServer([release], faults=faults) as proxy, FaultyServer([]) as unused:
        # The proxy answers for the server, and the one for the scheme goes before the one for all.
        environment = {"HTTP_PROXY": proxy.url, "ALL_PROXY": unused.url}
        start(harness, release, out, unused.url, status=int(harness.target == "kaggle"), **environment)
    found = harness.findings(out, release.name)
    report = release.score_as_stated(out)
    assert not unused.requests
    assert found.reading == report["reading"] == "strict"
    assert math.isnan(found.pass_rate) and report["void"]
    assert list(verdicts_of(report).values())[:3] == ["error", "parse", "pass"]
    assert found.verdicts == verdicts_of(report)


def test_inspect_needs_no_log_of_its_calls_and_gives_no_score_from_a_cache_that_may_mislead(releases, tmp_path):
    release = releases("patch-contracts")
    out = tmp_path / "out"
    command = release.export("inspect", out) + INSPECT_FLAGS + " --no-log-model-api --cache 1D"
    environment = HEADERS | {"INSPECT_CACHE_DIR": str(tmp_path / "cache")}
    with FaultyServer([release], faults={name: FAULTS[name] for name in ("abort once", "thinks aloud")}) as server:
        Inspect().run(command, out, server.url, **environment)
        assert list(verdicts_of(release.score(out / "logs")).values())[:3] == ["pass", "parse", "pass"]
        shutil.rmtree(out / "logs")
        Inspect().run(command, out, server.url, **environment)
    found = Inspect().findings(out, release.name)
    assert math.isnan(found.pass_rate)
    assert [found.verdicts[row["id"]] for row in release.rows[:3]] == ["error", "error", "pass"]
    assert "--cache" in scenc("score", release.folder, out / "logs", status=1).stderr


def test_lm_eval_trusts_no_authority_that_it_was_not_given(releases, tmp_path):
    release = releases("nested")
    _, certificate = certificates.issue(tmp_path)
    with FaultyServer([], certificate=certificate) as server:
        done = start(LmEval(), release, tmp_path / "out", server.url)
    assert not server.requests
    assert "16 of 16 calls failed" in done.stderr and "CERTIFICATE_VERIFY_FAILED" in done.stderr


def test_a_misspelt_field_is_refused(releases, tmp_path):
    releases("nested").export("kaggle", tmp_path / "out")
    code = "import scenc_calls; scenc_calls.omitted_fields()"
    done = run(["python", "-c", code], tmp_path / "out", status=1, SCENC_OMIT="seed,temprature")
    assert "SCENC_OMIT names 'temprature'" in done.stderr
