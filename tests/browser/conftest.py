"""One browser, a server on loopback, and the reports that several tests look at."""

import functools
import itertools
import os
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

from mocks import Release, Report, forgetting_units, right, slipping

# Chromium is to call on no host of its own.
FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=20_000)


class QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *arguments) -> None:
        pass


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("pages")


@pytest.fixture(scope="session")
def site(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(QuietHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture(scope="session")
def tab():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=os.environ["CHROMIUM"], args=FLAGS).new_page()


@pytest.fixture
def visit(tab, site):
    """Loads a report afresh. The test fails if the page throws, logs an error, opens a dialog or fetches anything."""
    faults = []
    listeners = {
        "pageerror": lambda error: faults.append(error),
        "console": lambda message: message.type == "error" and faults.append(message.text),
        "dialog": lambda dialog: (faults.append(dialog.message), dialog.dismiss()),
        "request": lambda request: request.is_navigation_request() or faults.append(request.url),
    }

    def load(report: Report, fragment: str = "", width: int = 1400, scheme: str = "light"):
        tab.goto("about:blank")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.emulate_media(color_scheme=scheme)
        tab.goto(f"{site}/{report.page.name}{fragment}")
        return tab

    for event, listener in listeners.items():
        tab.on(event, listener)
    yield load
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert faults == []


@pytest.fixture(scope="session")
def release(folder):
    """Gives the release that a command writes."""
    numbers = itertools.count()
    return functools.cache(lambda *command: Release(folder / f"release-{next(numbers)}", *command))


@pytest.fixture(scope="session")
def score(folder):
    numbers = itertools.count()
    return lambda *arguments: Report(folder / f"report-{next(numbers)}.html", *arguments)


@pytest.fixture(scope="session")
def replay(release):
    return release("generate", "reservation-replay", "--count=60", "--steps=2..40", "--seed=1", "--format=jsonl")


@pytest.fixture(scope="session")
def three(score, replay):
    """Two models, one of them run twice. The best run is the second."""
    mocks = {"mock-small 1": slipping(0.06), "mock-large": slipping(0.005), "mock-small 2": slipping(0.06, seed=1)}
    return score(replay, mocks)


@pytest.fixture(scope="session")
def patches(score, release):
    def fenced(row):
        return right(row) if row["instruction_language"] == "en" else f"```json\n{right(row)}\n```"

    return score(release("build", "patch-contracts"), {"hours": forgetting_units, "fences": fenced})
