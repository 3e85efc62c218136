"""One call from a thread to its summary."""

from functools import cache
from typing import get_args

from summarizer.engine import Summarizer
from summarizer.errors import InputError
from summarizer.readers.llm.settings import Llm
from summarizer.summary import DEFAULT_WORDS, Device, Method, Request, Summary
from summarizer.thread import Thread

_engine = cache(Summarizer)


def summarize(
    thread: Thread,
    *,
    method: Method = "brief",
    max_words: int = DEFAULT_WORDS,
    percent: float | None = None,
    explain: bool = False,
    device: Device = "auto",
    llm: Llm | None = None,
) -> Summary:
    """Summarize one thread. The first call loads the model, which then stays in memory.

    With `llm`, that language model reads the thread in place of the built-in one.

    Raises `InputError` for a bad argument or a thread past the size limits, and `ModelError` if the model cannot run.
    """
    if not isinstance(thread, Thread):
        raise InputError(f"Expected a Thread, not {type(thread).__name__}. Thread.model_validate makes one of a dict.")
    for name, value, choices in (("method", method, get_args(Method)), ("device", device, get_args(Device))):
        if value not in choices:
            raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}.")
    if llm is not None and not isinstance(llm, Llm):
        raise InputError(f"llm must be an Llm, such as Llm(url=..., model=...), not {type(llm).__name__}.")
    if max_words < 1:
        raise InputError(f"max_words must be at least 1, not {max_words}.")
    if percent is not None and not 0 < percent <= 100:
        raise InputError(f"percent must be above 0 and at most 100, not {percent}.")
    [summary] = _engine(device, None, llm).summarize(
        [Request(thread, method, max_words, percent=percent, explain=explain)]
    )
    return summary
