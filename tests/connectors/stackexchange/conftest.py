import pytest

from connectors.stackexchange import api
from tests.servers.stackexchange import StackExchangeServer


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Stands in for the API in every test of this folder."""
    local = StackExchangeServer()
    monkeypatch.setattr(api, "ROOT", local.url)
    monkeypatch.delenv(api.KEY_ENV, raising=False)
    yield local
    local.stop()
