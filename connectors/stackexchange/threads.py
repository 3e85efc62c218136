"""From the Stack Exchange API's questions, answers and comments to threads."""

from collections.abc import Iterable, Iterator
from typing import Any

from pydantic import BaseModel, ValidationError

from summarizer.entities import unescape
from summarizer.errors import InputError
from summarizer.thread import Comment, Moment, Thread

_IDS = {"question_id", "answer_id", "comment_id"}


class _Owner(BaseModel):
    display_name: str = "anonymous"


class _Post(BaseModel):
    body: str
    creation_date: Moment
    last_edit_date: Moment | None = None
    owner: _Owner = _Owner()
    score: int = 0


class _Remark(_Post):
    comment_id: int
    post_id: int


class _Answer(_Post):
    answer_id: int
    question_id: int
    comments: list[_Remark] = []


class _Question(_Post):
    question_id: int
    title: str
    link: str
    answer_count: int = 0
    accepted_answer_id: int | None = None
    closed_reason: str | None = None
    closed_date: int | None = None
    answers: list[_Answer] = []
    comments: list[_Remark] = []


def is_reply(value: object) -> bool:
    """Whether a JSON value is a reply of the API, or one of a reply's items."""
    if not isinstance(value, dict) or "tracker" in value:
        return False
    items = value.get("items")
    first = items[0] if isinstance(items, list) and items and isinstance(items[0], dict) else value
    return not _IDS.isdisjoint(first) or "error_id" in value or "quota_remaining" in value


class Discussions:
    """Collects replies in any order. Answers and comments may come nested in their question, or on their own."""

    def __init__(self) -> None:
        self._expected = False
        self._questions: dict[int, _Question] = {}
        self._answers: dict[int, dict[int, _Answer]] = {}
        self._remarks: dict[int, dict[int, _Remark]] = {}

    def add(self, reply: dict[str, Any], where: str) -> None:
        """Raises `InputError` for an error reply, or one that lacks what a thread needs."""
        if "error_id" in reply:
            raise InputError(f"{where} is an error from the Stack Exchange API: {reply.get('error_message')!r}.")
        items = reply.get("items", [reply])
        try:
            for item in items if isinstance(items, list) else [items]:
                keys = item if isinstance(item, dict) else {}
                kind = _Remark if "comment_id" in keys else _Answer if "answer_id" in keys else _Question
                self._keep([kind.model_validate(item)])
        except ValidationError as error:
            fault = error.errors()[0]
            key = ".".join(map(str, fault["loc"])) or "item"
            fix = " Ask the API with filter=withbody." * (fault["type"] == "missing")
            raise InputError(f"{where} is not a whole Stack Exchange reply ({key}: {fault['msg']}).{fix}") from None
        self._expected = True

    def threads(self, where: str) -> Iterator[Thread]:
        """Yield a thread for each question, and only then raise `InputError` for an absent question or answers."""
        unanswered = []
        for number, question in self._questions.items():
            answers = list(self._answers.get(number, {}).values())
            if question.answer_count and not answers:
                unanswered.append(number)
                continue
            posts = [number, *(answer.answer_id for answer in answers)]
            remarks = [remark for post in posts for remark in self._remarks.get(post, {}).values()]
            yield _thread(question, [*answers, *remarks])
        fix = "Put the API's replies for a question, its answers and their comments in one file, as a JSON list."
        if unanswered:
            raise InputError(f"{where} lacks the answers to question {unanswered[0]}. {fix}")
        if self._answers.keys() - self._questions.keys() or (self._expected and not self._questions):
            raise InputError(f"{where} lacks the question. {fix}")

    def _keep(self, posts: Iterable[_Post]) -> None:
        for post in posts:
            match post:
                case _Question():
                    self._questions[post.question_id] = post
                    self._keep([*post.answers, *post.comments])
                case _Answer():
                    self._answers.setdefault(post.question_id, {})[post.answer_id] = post
                    self._keep(post.comments)
                case _Remark():
                    self._remarks.setdefault(post.post_id, {})[post.comment_id] = post


def _thread(question: _Question, replies: list[_Answer | _Remark]) -> Thread:
    replies.sort(key=lambda reply: reply.creation_date)
    site = "/".join(question.link.split("/")[:3])
    numbers = {reply.answer_id: at for at, reply in enumerate(replies, 1) if isinstance(reply, _Answer)}
    comments = [_comment(question, 0, question.link)]
    for number, reply in enumerate(replies, 1):
        if isinstance(reply, _Answer):
            comments.append(_comment(reply, number, f"{site}/a/{reply.answer_id}"))
        else:
            url = f"{site}/posts/comments/{reply.comment_id}"
            comments.append(_comment(reply, number, url, parent=numbers.get(reply.post_id, 0)))
    return Thread(
        id=f"{site.rpartition('/')[2].removesuffix('.com').removesuffix('.stackexchange')}-{question.question_id}",
        tracker="stackoverflow",
        url=question.link,
        title=unescape(question.title),
        state="closed" if question.closed_date else "open",
        resolution=question.closed_reason or ("answered" if question.accepted_answer_id else None),
        comments=tuple(comments),
    )


def _comment(post: _Post, number: int, url: str, parent: int | None = None) -> Comment:
    name = unescape(post.owner.display_name)
    return Comment(
        number=number,
        author=name.replace(" ", ""),  # As in an @mention: the sites have no logins.
        name=name,
        created=post.creation_date,
        edited=post.last_edit_date,
        url=url,
        body=post.body,
        reactions={"+1" if post.score > 0 else "-1": abs(post.score)} if post.score else {},
        parent=parent,
    )
