"""Starting, stopping, and messages that are not what the protocol says."""

import pytest

from wire import Wire

NOT_STARTED, INVALID_REQUEST, NO_METHOD, INVALID_PARAMS = -32002, -32600, -32601, -32602


@pytest.fixture
def wire():
    with Wire() as wire:
        yield wire


def test_it_serves_between_initialize_and_shutdown(wire):
    assert wire.request("textDocument/hover")["error"]["code"] == NOT_STARTED
    wire.start()
    assert wire.request("shutdown")["result"] is None
    assert wire.request("textDocument/hover")["error"]["code"] == INVALID_REQUEST
    wire.notify("exit")
    assert wire.status() == 0


def test_it_ends_when_the_editor_goes_away(wire):
    wire.start()
    wire.process.stdin.close()
    assert wire.status() == 1


def test_it_goes_on_after_bad_messages(wire, teahouse):
    wire.start()
    wire.write(b"{not json")
    wire.notify("textDocument/didOpen", {"textDocument": 3})
    wire.notify("textDocument/didChange", {})
    assert wire.request("textDocument/moniker", {})["error"]["code"] == NO_METHOD
    assert wire.request("textDocument/hover", {})["error"]["code"] == INVALID_PARAMS
    document = {"uri": (teahouse / "scenarios.scn").as_uri()}
    # Beyond the text, beyond a line, and between the two halves of an emoji.
    for line, character in [(999, 0), (0, 999), (3, 11)]:
        place = {"textDocument": document, "position": {"line": line, "character": character}}
        assert "result" in wire.request("textDocument/hover", place)
        assert "result" in wire.request("textDocument/completion", place)
    assert wire.errors() == ""


def test_it_takes_a_change_to_a_range(wire, teahouse):
    wire.start()
    uri = (teahouse / "scenarios.scn").as_uri()
    wire.open(uri, (teahouse / "scenarios.scn").read_text())
    pour = {"start": {"line": 3, "character": 16}, "end": {"line": 3, "character": 20}}
    change = {"textDocument": {"uri": uri, "version": 1}, "contentChanges": [{"range": pour, "text": "poor"}]}
    wire.notify("textDocument/didChange", change)
    assert [error["range"] for error in wire.diagnostics(uri, 1)] == [pour]
