import os

import pytest

import scenc
from cloakroom import FOLDER
from support import WALK

for variable in ("HF_HUB_OFFLINE", "HF_DATASETS_OFFLINE", "HF_HUB_DISABLE_TELEMETRY"):
    os.environ[variable] = "1"


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    """In the repository, a suite's name would find its folder and not the copy in the package."""
    monkeypatch.chdir(tmp_path)


@pytest.fixture(scope="session")
def reservations():
    return scenc.load("reservation-replay")


@pytest.fixture(scope="session")
def walk():
    return scenc.from_sources(WALK)


@pytest.fixture(scope="session")
def data(reservations):
    return reservations.dataset(size=30, seed=1, steps=6)


@pytest.fixture(scope="session")
def release(reservations, tmp_path_factory):
    return reservations.build(tmp_path_factory.mktemp("built") / "release")


@pytest.fixture(scope="session")
def cloakroom():
    return scenc.load(FOLDER)


@pytest.fixture(scope="session")
def tool_release(cloakroom, tmp_path_factory):
    return cloakroom.build(tmp_path_factory.mktemp("built") / "tools")
