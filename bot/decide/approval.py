"""Under `post_when = "approved"`: which parts of a draft nobody has seen, and what may go out without them. Pure."""

from collections.abc import Callable, Set
from functools import partial

from bot.commands.permissions import MAINTAINERS, Ask
from bot.decide.report_state import ReportState
from bot.render.comment import usage_note
from bot.render.lines import NO_FIX
from bot.render.readback import Entry, Mark, entries_of, named, target_of, with_entries
from bot.store.record import digest

_COMMENT = digest("a comment")


def unseen(state: ReportState, body: str) -> frozenset[str]:
    """A digest of each part that is not yet public, and that no maintainer's command or approval covers."""
    public = _parts(state, old) if (old := _public(state)) else {}
    added = {part: sources for part, sources in _parts(state, body).items() if part not in public}
    # A correction may move a skipped line to another heading, so that is known by its words too.
    withheld = set(map(_words, state.skipped)) - set(map(_words, public))
    new = set()
    for part, sources in added.items():
        skipped = part in state.skipped or _words(part) in withheld or _COMMENT in withheld
        if not _covers(state.orders.overruling_ask if skipped else state.orders.maintainers_ask, state, sources):
            new.add(part)
    return frozenset() if state.approved and new == set(state.record.reviewed) else frozenset(new)


def meanwhile(state: ReportState, body: str, waiting: Set[str]) -> str | None:
    """The draft without its `waiting` parts. A line whose successor waits stays, unless it must go."""
    if _COMMENT in waiting:
        return None
    old = {_key(each): _backed(state, each) for each in map(state.may_stay, entries_of(_public(state) or "")) if each}
    lines, held = list[Entry](), set()
    for entry in entries_of(body):
        before = old.pop(_key(entry), None)
        if _key(entry) in waiting:
            held.add(entry.section)
        elif before and any(_key(entry, mark) in waiting for mark in entry.marks):
            lines.append(before)
        else:
            lines.append(_seen(entry, waiting))
    staying = (entry for entry in old.values() if entry.section in held)
    unseen_rows = [row for text in _remarks(state) if digest(text) in waiting for row in text.split("\n")]
    return with_entries(body, [*staying, *lines], state.record.numbers, unseen_rows)


def _seen(entry: Entry, waiting: Set[str]) -> Entry:
    """The line without its waiting marks and citations."""
    entry = entry.with_marks([mark for mark in entry.marks if _key(entry, mark) not in waiting])
    return _citing(entry, lambda mark, citation: _key(entry, mark, citation) not in waiting)


def _backed(state: ReportState, entry: Entry) -> Entry:
    """The line without citations of replies that are gone or dropped."""
    replies = [each for each in state.request.thread.comments if each.number not in state.request.dropped]
    return _citing(entry, lambda _, citation: named(citation, replies))


def _citing(entry: Entry, stays: Callable[[Mark, str], object]) -> Entry:
    return entry.with_marks([kept for mark in entry.marks if (kept := mark.citing(partial(stays, mark)))])


def _public(state: ReportState) -> str | None:
    """Where comments cannot be edited, a summary is withdrawn before it is replaced."""
    summary = state.own.standing or (state.own.main if state.exposed else None)
    return summary.body if summary else None


def _remarks(state: ReportState) -> list[str]:
    """Our own words that someone other than a maintainer can bring about."""
    return [NO_FIX, *[usage_note(state.dialect)] * (state.orders.usage_by != MAINTAINERS)]


def _parts(state: ReportState, body: str) -> dict[str, str]:
    """The comment as such, each remark, line, mark and further citation, with the comments behind it."""
    parts = {_COMMENT: ""} | {digest(text): "" for text in _remarks(state) if f"\n{text}" in body}
    for entry in entries_of(body):
        parts[_key(entry)] = entry.sources
        parts |= {_key(entry, mark): mark.source for mark in entry.marks if mark.words}
        parts |= {_key(entry, mark, each): each for mark in entry.marks for each in mark.further}
    return parts


def _key(entry: Entry, mark: Mark | None = None, citation: str = "") -> str:
    """A digest of what the part says, and one of the line on which it stands."""
    said = f"{mark.confirms} {target_of(citation) or mark.words}" if mark else ""
    return f"{digest(f'{entry.quotation} {said}')} {digest(entry.key)}"


def _words(part: str) -> str:
    return part.partition(" ")[0]


def _covers(ask: Ask | None, state: ReportState, sources: str) -> bool:
    """A maintainer's command covers what the thread held when they gave it, and nothing that someone added since."""
    if ask is None:
        return False
    others = (each for each in state.request.thread.comments if each.number != ask.number)
    later = [each for each in others if each.number > ask.number or (each.edited and each.edited >= ask.at)]
    return not named(sources, later)
