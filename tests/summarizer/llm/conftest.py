import pytest

from summarizer.engine import Summarizer
from summarizer.summary import Request


@pytest.fixture
def read(endpoint):
    """The summary of a thread by the local endpoint. `llm` holds keys of [llm]."""

    def read(thread, llm=None, **request):
        [summary] = Summarizer(llm=endpoint.settings(**llm or {})).summarize([Request(thread, **request)])
        return summary

    return read
