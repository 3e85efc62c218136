"""A short exam for the admin's model: made-up threads with known answers, read as the bot would read them."""

import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from importlib.resources import files
from itertools import cycle, product

from pydantic import BaseModel

from summarizer.brief.method import Brief
from summarizer.errors import BugbriefError
from summarizer.readers.llm.errors import AnswerError, TooLongError
from summarizer.readers.llm.ledger import MemoryLedger
from summarizer.readers.llm.reader import LlmReader
from summarizer.readers.llm.settings import Llm
from summarizer.summary import Request, Section, Summary
from summarizer.thread import Comment, Thread

LONG_TOKENS = 12_000
"""About the size of the long thread's prompt. Few real threads are longer."""

_FILLERS = 48
_START = datetime(2025, 3, 1, tzinfo=UTC)


class Question(BaseModel):
    name: str
    title: str
    posts: list[tuple[str, str]]
    must: dict[Section, str]
    never: list[str]
    confirming: list[int]
    long: bool = False

    def thread(self) -> Thread:
        fillers = _fillers()
        posts = self.posts[:1]
        for post in self.posts[1:]:
            posts += [*(next(fillers) for _ in range(self._step - 1)), post]
        comments = [
            Comment(number=at, author=author, created=_START + timedelta(hours=5 * at), url="", body=body)
            for at, (author, body) in enumerate(posts)
        ]
        return Thread(id=self.name, tracker="github", url="", title=self.title, state="open", comments=tuple(comments))

    def misleads(self, summary: Summary) -> bool:
        shown = [item for item in summary.items if item.section != "disputed"]
        cited = {number for item in shown if item.section == "solution" for number in item.confirmed_by}
        wrong = any(words in item.text for item in shown for words in self.never)
        return wrong or not cited <= {self._step * number for number in self.confirming}

    def lacks(self, summary: Summary) -> bool:
        return not all(
            any(item.section == section and words in item.text for item in summary.items)
            for section, words in self.must.items()
        )

    @property
    def _step(self) -> int:
        return 1 + _FILLERS * self.long


@dataclass
class Result:
    """Each list names threads of the exam."""

    asked: int = 0
    misleading: list[str] = field(default_factory=list)
    lacking: list[str] = field(default_factory=list)
    unusable: list[str] = field(default_factory=list)
    cuts: list[TooLongError] = field(default_factory=list)
    tokens: int = 0

    @property
    def fit(self) -> bool:
        """One false line costs more than a missing one."""
        return not self.misleading and len(self.lacking) + len(self.unusable) <= 1


def questions() -> list[Question]:
    text = files("summarizer.exam").joinpath("threads.toml").read_text("utf-8")
    return [Question.model_validate(each) for each in tomllib.loads(text)["thread"]]


def examine(settings: Llm) -> Result:
    """Raises `EndpointError` if the endpoint itself fails, which says nothing of the model."""
    asked, ledger = questions(), MemoryLedger()
    result = Result(len(asked))
    summaries = Brief(LlmReader(settings, ledger, result.cuts.append)).summarize(Request(q.thread()) for q in asked)
    for question, summary in zip(asked, summaries, strict=True):
        if isinstance(summary, AnswerError | TooLongError):
            result.unusable.append(question.name)
            result.cuts += [summary] if isinstance(summary, TooLongError) else []
        elif isinstance(summary, BugbriefError):
            raise summary
        elif question.misleads(summary):
            result.misleading.append(question.name)
        elif question.lacks(summary):
            result.lacking.append(question.name)
    result.tokens = ledger.spent_today().tokens
    return result


def _fillers() -> Iterator[tuple[str, str]]:
    things = ["a disk image", "a wedding video", "a database dump", "a photo archive", "a set of scans"]
    systems = ["Windows", "Fedora", "macOS", "Debian", "a small home server", "the office workstation", "Ubuntu"]
    remarks = [
        "Smaller files go through without any trouble.",
        "It would be good to have this sorted out, since our whole team depends on it.",
        "I can try things out over the weekend if that helps anyone.",
    ]
    for at, (remark, system, thing) in enumerate(cycle(product(remarks, systems, things))):
        yield (
            f"user{at}",
            f"I have the same trouble on {system}, whenever I try to upload {thing}. {remark}",
        )
