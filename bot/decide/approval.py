"""Under `post_when = "approved"`: which parts of a draft nobody has seen, and what may go out without them. Pure."""

from collections.abc import Set

from bot.commands.permissions import MAINTAINERS
from bot.decide.report_state import ReportState
from bot.render.comment import usage_note
from bot.render.lines import NO_FIX
from bot.render.readback import Entry, Mark, entries_of, named, with_entries
from bot.store.record import digest

_COMMENT = digest("a comment")


def unseen(state: ReportState, body: str) -> frozenset[str]:
    """A digest of each part that is not yet public, and that no maintainer's command or approval covers."""
    public = _parts(state, old) if (old := _public(state)) else {}
    new = {
        part for part, sources in _parts(state, body).items() if part not in public and not _commanded(state, sources)
    }
    return frozenset() if state.approved and new == set(state.record.reviewed) else frozenset(new)


def meanwhile(state: ReportState, body: str, waiting: Set[str]) -> str | None:
    """The draft without its `waiting` parts. A line whose successor waits stays, unless it must go."""
    if _COMMENT in waiting:
        return None
    old = {_key(each): kept for each in entries_of(_public(state) or "") if (kept := state.may_stay(each))}
    lines, held = list[Entry](), set()
    for entry in entries_of(body):
        marks = [mark for mark in entry.marks if _key(entry, mark) not in waiting]
        before = old.pop(_key(entry), None)
        if _key(entry) in waiting:
            held.add(entry.section)
        else:
            lines.append(before if before and marks != entry.marks else entry.with_marks(marks))
    staying = (entry for entry in old.values() if entry.section in held)
    unseen_rows = [row for text in _remarks(state) if digest(text) in waiting for row in text.split("\n")]
    return with_entries(body, [*staying, *lines], state.record.numbers, unseen_rows)


def _public(state: ReportState) -> str | None:
    """Where comments cannot be edited, a summary is withdrawn before it is replaced."""
    summary = state.own.standing or (state.own.main if state.exposed else None)
    return summary.body if summary else None


def _remarks(state: ReportState) -> list[str]:
    """Our own words that someone other than a maintainer can bring about."""
    return [NO_FIX, *[usage_note(state.dialect)] * (state.orders.usage_by != MAINTAINERS)]


def _parts(state: ReportState, body: str) -> dict[str, str]:
    """The comment as such, each remark, line and mark, with the citations of the comments behind it."""
    parts = {_COMMENT: ""} | {digest(text): "" for text in _remarks(state) if f"\n{text}" in body}
    for entry in entries_of(body):
        parts |= {_key(entry): entry.sources} | {_key(entry, mark): mark.source for mark in entry.marks}
    return parts


def _key(entry: Entry, mark: Mark | None = None) -> str:
    return digest(f"{entry.key} {mark.words if mark else ''}")


def _commanded(state: ReportState, sources: str) -> bool:
    """A maintainer's command covers what the thread held when they gave it, and nothing that someone added since."""
    if (ask := state.orders.maintainers_ask) is None:
        return False
    others = (each for each in state.request.thread.comments if each.number != ask.number)
    later = [each for each in others if each.number > ask.number or (each.edited and each.edited >= ask.at)]
    return not named(sources, later)
