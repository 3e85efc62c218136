import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=100)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def data():
    """The folder of real threads, corpora and recorded replies, which is not part of the project."""
    folder = Path(os.environ.get("BUGBRIEF_DATA", Path(__file__).parents[2] / "shared"))
    if not (folder / "threads").is_dir():
        pytest.skip("needs the data folder: set BUGBRIEF_DATA")
    return folder


@pytest.fixture(scope="session")
def summarizer():
    """The real engine with the shipped weights, loaded once."""
    from summarizer.engine import Summarizer

    return Summarizer(device="cpu")


@pytest.fixture
def endpoint():
    from tests.servers.llm import Endpoint

    with Endpoint() as server:
        yield server
