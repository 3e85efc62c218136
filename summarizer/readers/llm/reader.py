"""The `llm` reader from end to end: threads side by side, each sent once, and in parts if it is too long."""

import hashlib
import logging
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import takewhile
from multiprocessing.pool import AsyncResult, ThreadPool

from summarizer.errors import BugbriefError, InputError
from summarizer.readers.llm.answer import Answer, Kept, checked
from summarizer.readers.llm.asking import ask
from summarizer.readers.llm.client import ANSWER_TOKENS, Client
from summarizer.readers.llm.errors import TooLongError
from summarizer.readers.llm.excerpt import Entry, excerpt_of
from summarizer.readers.llm.ledger import Ledger
from summarizer.readers.llm.prompt import Prompt, part_prompt, tokens_in, whole_prompt
from summarizer.readers.llm.settings import Llm
from summarizer.readers.llm.statements import reading_of
from summarizer.readers.reading import Reading
from summarizer.summary import Request

log = logging.getLogger(__name__)

_LEAST_ROOM = 900  # Tokens of a thread in one prompt. With fewer, the parts would be too small to judge.
_OPENING = 5


def _warn(error: TooLongError) -> None:
    log.warning("%s Until then, long threads are read in parts, which costs more.", error)


class LlmReader:
    """Safe to share between threads. `on_cut` hears of each prompt that the server would not take whole."""

    def __init__(self, settings: Llm, ledger: Ledger, on_cut: Callable[[TooLongError], None] = _warn) -> None:
        self._on_cut = on_cut
        self._settings, self._ledger, self._client = settings, ledger, Client(settings, ledger)

    def read(self, requests: Iterable[Request]) -> Iterator[Reading | BugbriefError]:
        running: deque[AsyncResult[Reading | BugbriefError]] = deque()
        # Unlike an executor's, these threads do not hold up Ctrl-C while they wait for an answer.
        with ThreadPool(self._settings.parallel) as pool:
            for request in requests:
                running.append(pool.apply_async(self._read, (request,)))
                while running and (running[0].ready() or len(running) > 4 * self._settings.parallel):
                    yield running.popleft().get()
            yield from (result.get() for result in running)

    def _read(self, request: Request) -> Reading | BugbriefError:
        if request.thread.restricted and not self._settings.send_restricted:
            return InputError("The report is not public, and `send_restricted` in [llm] is off.")
        job = _Job(self._settings, self._client, self._ledger, request)
        try:
            return reading_of(job.answer(self._on_cut), job.excerpt, request)
        except BugbriefError as error:
            return error


class _Job:
    """The reading of one thread."""

    def __init__(self, settings: Llm, client: Client, ledger: Ledger, request: Request) -> None:
        self._settings, self._client, self._ledger, self._request = settings, client, ledger, request
        self.excerpt = excerpt_of(request)
        self._thread = _digest(request.thread.url, request.thread.id)
        self._known: dict[str, str] = {}
        self._used: dict[str, str] = {}

    def answer(self, on_cut: Callable[[TooLongError], None]) -> Answer:
        if not self.excerpt.entries:
            return Answer(judgments=[], lines=[])
        self._known = dict(self._ledger.answers(self._thread))
        # Posting a summary is no change to the thread.
        whole = self._name(whole_prompt(self.excerpt, self.excerpt.entries, replace(self._request, standing=None)))
        if whole in self._known:
            return Answer.model_validate_json(self._known[whole])
        try:
            answer = self._within_context(on_cut)
        except BugbriefError:
            self._ledger.keep(self._thread, self._known | self._used)
            raise
        self._ledger.keep(self._thread, self._used | {whole: answer.model_dump_json()})
        return answer

    def _within_context(self, on_cut: Callable[[TooLongError], None]) -> Answer:
        """Start with the context that the settings give, and go lower while the server takes less."""
        frame = whole_prompt(self.excerpt, [], self._request).tokens + ANSWER_TOKENS
        room = self._settings.context - frame
        while True:
            entries = self.excerpt.entries
            try:
                while _size(entries) > room:
                    entries = self._main_entries(entries, room)
                prompt = whole_prompt(self.excerpt, entries, self._request)
                return checked(ask(self._client, prompt, Answer, urgent=self._request.urgent), entries)
            except TooLongError as error:
                tried = min(room, _size(entries))
                room = min(2 * tried // 3, error.taken - frame) if error.taken else tried // 2
                if room < _LEAST_ROOM:
                    raise
                on_cut(error)

    def _main_entries(self, entries: list[Entry], room: int) -> list[Entry]:
        """What the model keeps of each part. Parts are cut from the start, so a new comment changes only the last."""
        first = list(takewhile(lambda entry: entry.id.startswith("0."), entries[:_OPENING]))
        opening = _runs(first, room // 5)[0] if _size(first[:1]) <= room // 5 else []
        parts = _runs(entries[len(opening) :], room - _size(opening))
        with ThreadPoolExecutor(self._settings.parallel) as pool:
            kept = pool.map(lambda part: self._kept(opening, part, room // 3), parts)
            return opening + [entry for some in kept for entry in some]

    def _kept(self, opening: list[Entry], part: list[Entry], room: int) -> list[Entry]:
        prompt, by_id = part_prompt(self.excerpt, opening + part, self._request), {entry.id: entry for entry in part}
        if (name := self._name(prompt)) in self._known:
            named = Kept.model_validate_json(self._known[name]).keep
        else:
            named = ask(self._client, prompt, Kept, urgent=self._request.urgent).keep
        kept: list[Entry] = []
        for entry in (by_id[each] for each in dict.fromkeys(named) if each in by_id):
            kept += [entry] * (_size([*kept, entry]) <= room)
        self._used[name] = Kept(keep=[entry.id for entry in kept]).model_dump_json()
        return sorted(kept, key=lambda entry: entry.unit)

    def _name(self, prompt: Prompt) -> str:
        return _digest(self._settings.model_dump_json(include={"url", "model", "options"}), prompt.system, prompt.user)


def _digest(*texts: str) -> str:
    return hashlib.sha256("\0".join(texts).encode(errors="replace")).hexdigest()[:32]


def _size(entries: Sequence[Entry]) -> int:
    return sum(tokens_in(entry.text) for entry in entries) + sum(map(tokens_in, {entry.header for entry in entries}))


def _runs(entries: list[Entry], room: int) -> list[list[Entry]]:
    """The entries in order, cut into runs of at most `room` tokens."""
    runs: list[list[Entry]] = [[]]
    left = room
    for entry in entries:
        follows = bool(runs[-1]) and runs[-1][-1].header == entry.header
        size = tokens_in(entry.text) if follows else _size([entry])
        if runs[-1] and size > left:
            runs.append([])
            left, size = room, _size([entry])
        runs[-1].append(entry)
        left -= size
    return runs
