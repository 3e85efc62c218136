"""The way in: threads go in, summaries come out. No model is loaded, and torch not imported, until one is needed."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import groupby, tee
from threading import RLock
from typing import Protocol

from summarizer.batching import batched
from summarizer.corrections.applying import corrected
from summarizer.errors import BugbriefError, ModelError
from summarizer.failures import cause_of, enough_memory
from summarizer.limits import check
from summarizer.outcome import outcome_of
from summarizer.readers.llm.ledger import Ledger, MemoryLedger
from summarizer.readers.llm.settings import Llm
from summarizer.summary import Device, Method, Request, Summary, says_enough

_BATCH_COMMENTS = 1000


class Model(Protocol):
    """A method with its weights loaded."""

    def summarize(self, requests: Iterable[Request]) -> Iterable[Summary | BugbriefError]:
        """For each request in order, its summary or why it has none. Neither depends on the other requests."""


class Summarizer:
    """Keeps each method loaded after its first use. Safe to share between threads.

    `encoder` is a folder with a copy of the base text encoder, to use instead of the Hugging Face hub. With `llm`,
    that language model reads for `brief`, and `ledger` remembers its answers and what they cost.
    """

    def __init__(
        self, device: Device = "auto", encoder: str | None = None, llm: Llm | None = None, ledger: Ledger | None = None
    ) -> None:
        self._device = device
        self._encoder = encoder
        self._llm = llm
        self._ledger = ledger or MemoryLedger()
        self._models: dict[Method, Model] = {}
        self._lock = RLock()

    def load(self, method: Method = "brief") -> Model:
        """Load a method now. Raises `ModelError` if it cannot be loaded."""
        with self._lock:
            if method not in self._models:
                with loading(method):
                    self._models[method] = self._load(method)
            return self._models[method]

    def summarize(self, requests: Iterable[Request]) -> Iterator[Summary]:
        """Yield one summary for each request, in order.

        Raises `InputError` for a thread past the size limits, and `ModelError` if the language model fails on one.
        """
        for result in self.attempt(requests):
            if isinstance(result, BugbriefError):
                raise result
            yield result

    def attempt(self, requests: Iterable[Request]) -> Iterator[Summary | BugbriefError]:
        """The same, but where the language model fails on a thread, yield the error and go on."""
        ours, theirs = tee(requests)
        for result, request in zip(self._attempt(theirs), ours, strict=True):
            yield _finished(result, request) if isinstance(result, Summary) else result

    def _attempt(self, requests: Iterable[Request]) -> Iterator[Summary | BugbriefError]:
        for method, alike in groupby(map(_within_limits, requests), key=lambda request: request.method):
            if method == "brief" and self._llm:
                # It spends its time waiting, so it needs neither batches nor turns.
                yield from self.load(method).summarize(alike)
                continue
            for batch in batches(alike, _BATCH_COMMENTS):
                summaries: list[Summary | BugbriefError] = []
                comments = sum(len(request.thread.comments) for request in batch)
                try:
                    with self._lock, enough_memory(f"summarize {comments:,} comments"):
                        summaries.extend(self.load(method).summarize(list(map(_without_dropped, batch))))
                except Exception:
                    yield from summaries  # What was done before the failure need not be done again.
                    raise
                yield from summaries

    def _load(self, method: Method) -> Model:
        match method:
            case "brief" if self._llm:
                from summarizer.brief.method import Brief
                from summarizer.readers.llm.reader import LlmReader

                return Brief(LlmReader(self._llm, self._ledger))
            case "brief":
                from summarizer.brief.method import Brief
                from summarizer.readers.builtin.reader import BuiltinReader

                return Brief(BuiltinReader(self._device, self._encoder))
            case "bugsum":
                from summarizer.bugsum.method import BugSum

                return BugSum(self._device)
            case "holirank":
                from summarizer.holirank.method import Holirank

                return Holirank()


@contextmanager
def loading(method: Method) -> Iterator[None]:
    """Turns a failure to load a model into a `ModelError`."""
    try:
        with enough_memory(f"load the model of the {method} method"):
            yield
    except BugbriefError:
        raise
    except Exception as error:  # torch and safetensors share no error type.
        raise ModelError(f"Cannot load the model of the {method} method: {cause_of(error)}.") from error


def _without_dropped(request: Request) -> Request:
    """What is not read confirms and disputes nothing. The `llm` reader leaves these replies out by itself."""
    heard = tuple(each for each in request.thread.comments if each.number == 0 or each.number not in request.dropped)
    return replace(request, thread=request.thread.model_copy(update={"comments": heard}))


def _finished(summary: Summary, request: Request) -> Summary:
    # The papers' methods give no confidence, so they are taken at their word.
    sure = summary.sure if request.method == "brief" else says_enough(summary.items)
    return corrected(summary.model_copy(update={"sure": sure, "outcome": outcome_of(request.thread)}), request)


def _within_limits(request: Request) -> Request:
    check(request.thread)
    return request


def batches(requests: Iterable[Request], comments: int) -> Iterator[list[Request]]:
    """Runs of requests with about so many comments each."""
    return batched(requests, comments, lambda request: len(request.thread.comments) + 1)
