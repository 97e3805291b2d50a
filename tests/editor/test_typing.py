"""Types a shipped suite into the server, character by character.

Every keystroke is sent, and starts a check that the next one drops. After each SCENC_PAUSE_EVERY keystrokes, the
typist also makes requests and waits for the diagnostics. SCENC_TYPED names the suites, separated by spaces.
"""

import os
import subprocess

import pytest

from texts import position_of
from wire import SCENC, Wire

SUITES = os.environ.get("SCENC_TYPED", "navigate").split()
PAUSE_EVERY = int(os.environ.get("SCENC_PAUSE_EVERY", "23"))
# Each pause has completion, as in an editor, and one of these in turn.
OTHER_REQUESTS = "hover definition references documentSymbol inlayHint codeAction formatting prepareRename".split()


def type_file(wire, path):
    uri, whole = path.as_uri(), path.read_text()
    wire.open(uri, "")
    for typed in range(1, len(whole) + 1):
        wire.change(uri, whole[:typed], typed)
        if typed % PAUSE_EVERY and typed < len(whole):
            continue
        line, character = position_of(whole, typed)
        cursor = {"line": line, "character": character}
        start = {"line": 0, "character": 0}
        for method in ("completion", OTHER_REQUESTS[typed // PAUSE_EVERY % len(OTHER_REQUESTS)]):
            place = {"range": {"start": start, "end": cursor}} if method == "inlayHint" else {"position": cursor}
            response = wire.request(f"textDocument/{method}", {"textDocument": {"uri": uri}, **place})
            assert "result" in response or method == "prepareRename", (whole[:typed], response)
        diagnostics = wire.diagnostics(uri, typed)
        assert not any("scenc itself" in one["message"] for one in diagnostics), whole[:typed]
        wire.notices.clear()
    assert diagnostics == []


@pytest.mark.parametrize("suite", SUITES)
def test_typing_never_crashes_or_hangs_the_server(suite, tmp_path):
    subprocess.run([SCENC, "new", tmp_path / suite, "--from", suite], check=True, capture_output=True)
    files = sorted(path for path in tmp_path.rglob("*") if path.suffix in (".scn", ".yaml"))
    assert len(files) >= 4
    with Wire() as wire:
        wire.start()
        for path in files:
            type_file(wire, path)
        assert wire.errors() == ""
