from functools import cache

import pytest

from summarizer import engine

_shared = cache(engine.Summarizer)


@pytest.fixture(autouse=True)
def models_stay_loaded(monkeypatch):
    """A command that is called in this process would load the model afresh, which takes most of a test's time."""
    monkeypatch.setattr(engine, "Summarizer", _shared)
