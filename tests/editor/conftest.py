import shutil
from pathlib import Path

import pytest
import pytest_lsp
from lsprotocol import types
from pytest_lsp.client import DEFAULT_CLIENT_FEATURES, register_lsp_features

from editor import Editor
from wire import SCENC


@pytest.fixture
def teahouse(tmp_path):
    """A copy of the small suite beside these tests, in a folder whose name an address has to escape."""
    return Path(shutil.copytree(Path(__file__).parent / "teahouse", tmp_path.resolve() / "茶 house%"))


def new_client():
    client = pytest_lsp.LanguageClient()
    client.versions = {}

    def note_diagnostics(params):
        client.diagnostics[params.uri] = list(params.diagnostics)
        client.versions[params.uri] = params.version

    own = {
        types.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS: note_diagnostics,
        types.CLIENT_REGISTER_CAPABILITY: lambda params: None,
        types.WORKSPACE_INLAY_HINT_REFRESH: lambda params: None,
    }
    register_lsp_features(client, DEFAULT_CLIENT_FEATURES | own)
    return client


@pytest_lsp.fixture(config=pytest_lsp.ClientServerConfig([SCENC, "lsp"], client_factory=new_client))
async def client(lsp_client: pytest_lsp.LanguageClient):
    await lsp_client.initialize_session(types.InitializeParams(pytest_lsp.client_capabilities("visual-studio-code")))
    yield
    await lsp_client.shutdown_session()


@pytest.fixture
def editor(client, teahouse):
    return Editor(client, teahouse)
