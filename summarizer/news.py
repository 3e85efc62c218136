"""What a reader who left a report on some date has missed."""

from dataclasses import dataclass
from datetime import datetime

from summarizer.objections import objection_to_closing
from summarizer.outcome import last_turn, outcome_of
from summarizer.summary import Item, Outcome, Request, Summary
from summarizer.text.posts import read_posts
from summarizer.thread import Event, Thread


@dataclass(frozen=True)
class News:
    since: datetime
    items: tuple[Item, ...]
    """The lines that are new or have a new mark, with those that have left the summary for it."""
    context: Item | None
    """The problem, unless it is among them."""
    outcome: bool | None
    """Whether the outcome has changed. None if the report is closed, and does not say since when."""
    comments: tuple[int, ...]
    """The new ones of those that `Thread.replies` counts, so never the description or a bot's."""
    written: frozenset[int]
    """All that are new, those two included."""
    read_on: int | None
    """The first that is more than a vote, a nudge or a bot's notice."""

    @property
    def found(self) -> bool:
        return bool(self.items or self.outcome)


def last_change(thread: Thread) -> datetime | None:
    """When a person last wrote, or the tracker last recorded an event."""
    written = (one.created for one in thread.comments if not (one.bot and one.number))
    return max((*written, *(event.created for event in thread.events)), default=None)


def news_of(request: Request, summary: Summary, since: datetime) -> News:
    """`summary` is that of the whole thread, so that no line is news which a later comment overturned."""
    thread, items = request.thread, [*summary.items, *summary.overturned]
    new = _written_after(thread, since)
    objection = objection_to_closing(request, summary) if new else None
    if objection and objection.item and not any(objection.comment in _comments(item) for item in items):
        items.append(objection.item)
    told = tuple(_with_new_words(item, new) for item in items if _is_news(item, new))
    problems = [item for item in items if item.section == "problem"]
    posts = (post.comment for post in (read_posts(thread) if new else ()))
    read_on = next((one.number for one in posts if one.number in new and not (one.bot and one.number)), None)
    replies = tuple(one.number for one in thread.comments if one.number in new and one.number and not one.bot)
    context = problems[0] if problems and all(item.section != "problem" for item in told) else None
    return News(since, told, context, _has_changed(thread, since), replies, new, read_on)


def _written_after(thread: Thread, since: datetime) -> frozenset[int]:
    return frozenset(comment.number for comment in thread.comments if comment.created > since)


def _comments(item: Item) -> set[int]:
    return {item.comment, *item.confirmed_by, *item.disputed_by}


def _is_news(item: Item, new: frozenset[int]) -> bool:
    """To tell the problem again is no news, unless the report itself is new."""
    if item.section in ("problem", "reproduction"):
        return 0 in new
    return not new.isdisjoint(_comments(item))


def _with_new_words(item: Item, new: frozenset[int]) -> Item:
    """A further confirmation is cited in place of the one that the reader has seen."""
    further = tuple(number for number in item.confirmed_by if number in new)
    if further and item.confirmation and item.confirmation.comment not in new:
        return item.model_copy(update={"confirmation": None, "confirmed_by": further})
    return item


def outcome_date(thread: Thread) -> datetime | None:
    """That of the event which made the outcome what it is. Later ones may have changed nothing."""
    if _is_undated(thread):
        return None
    turn, outcome = last_turn(thread), outcome_of(thread)
    for at, event in reversed(list(enumerate(thread.events))):
        if event is turn or _outcome_after(thread.events[:at], thread) != outcome:
            return event.created
    return None


def _has_changed(thread: Thread, since: datetime) -> bool | None:
    if _is_undated(thread):
        return True if thread.comments and thread.comments[0].created > since else None
    turn, before = last_turn(thread), tuple(one for one in thread.events if one.created <= since)
    return bool(turn and turn.created > since) or _outcome_after(before, thread) != outcome_of(thread)


def _is_undated(thread: Thread) -> bool:
    turn = last_turn(thread)
    return thread.state == "closed" and (turn is None or turn.kind == "reopened")


def _outcome_after(events: tuple[Event, ...], thread: Thread) -> Outcome | None:
    return outcome_of(thread.model_copy(update={"events": events}))
