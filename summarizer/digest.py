"""A report's row in a digest: its group, by what a maintainer can do about it, and the lines that show why."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, get_args

from summarizer.news import News, news_of
from summarizer.objections import Objection, objection_to_closing
from summarizer.summary import Item, Request, Summary
from summarizer.thread import Thread

Group = Literal["confirmed_fix", "disputed", "proposed_fix", "cause", "nothing", "unsure", "settled"]
GROUPS: tuple[Group, ...] = get_args(Group)


@dataclass(frozen=True)
class Row:
    thread: Thread
    summary: Summary
    group: Group
    problem: Item | None
    fix: Item | None
    grounds: Item | None
    """The objection to the closing, a new status, or without a fix the cause or the status."""
    objection: bool
    """Whether someone has objected to the closing."""
    source: int | None
    """The comment for which it is in its group, where the reader or an objection put it there."""
    news: News | None


def row_of(request: Request, summary: Summary, since: datetime | None = None) -> Row:
    """`summary` is by the `brief` method, for a request with `triage`."""
    objection = objection_to_closing(request, summary)
    group = _group(request, summary, objection)
    source = summary.known.comment if summary.known and summary.known.stage == group else None
    fixes = _lines(summary, "solution")
    if group == "confirmed_fix":
        # Where the fix that works may not be quoted, no other must pass for it.
        fixes = [one for one in fixes if source in (None, one.comment) or one.confirmed_by or one.pinned]
    fix = max(fixes, key=_merit, default=None)
    news = news_of(request, summary, since) if since else None
    if objection:
        grounds, source = objection.item, objection.comment
    elif fix:
        # Where the status is the news, the row must show it.
        grounds = next((one for one in (news.items if news else ()) if one.section == "status"), None)
    else:
        causes = _lines(summary, "cause") if group in ("cause", "unsure", "settled") else []
        grounds = max(causes, key=_merit, default=None) or next(reversed(_lines(summary, "status")), None)
    problem = next(iter(_lines(summary, "problem")), None)
    return Row(request.thread, summary, group, problem, fix, grounds, objection is not None, source, news)


def _group(request: Request, summary: Summary, objection: Objection | None) -> Group:
    if request.thread.state == "closed":
        return "settled" if objection is None else "disputed" if objection.sure else "unsure"
    ending, fixes = summary.outcome.ending if summary.outcome else "open", _lines(summary, "solution")
    if ending == "fix_merged" or any(fix.confirmed_by for fix in fixes):
        return "confirmed_fix"
    corrected = request.corrections
    if corrected.pins or corrected.dropped or corrected.unmarked or corrected.fix_known:
        # A maintainer has overruled the reader, so only the lines that are left count.
        if any(fix.pinned for fix in fixes):
            return "confirmed_fix"
        return "proposed_fix" if fixes or ending == "fix_linked" else "unsure"
    stage = summary.known.stage if summary.known else None
    if ending == "fix_linked" and stage != "confirmed_fix":
        return "proposed_fix"
    return "unsure" if stage is None or (fixes and stage in ("cause", "nothing")) else stage


def _lines(summary: Summary, section: str) -> list[Item]:
    return [item for item in summary.items if item.section == section]


def _merit(item: Item) -> tuple[bool, bool, bool, bool, float, int]:
    backed = item.certainty != "suggested"
    return bool(item.pinned), bool(item.confirmed_by), backed, not item.disputed_by, item.believability, item.comment
