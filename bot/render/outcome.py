"""How the report stands, in words for the summary's title."""

import re

from bot.render.lines import href
from bot.render.references import is_on_github
from bot.render.spans import Span, one_line
from summarizer.summary import Ending, Outcome, Summary
from summarizer.thread import Thread

_WORDS: dict[Ending, tuple[str, str]] = {
    "fixed": (" as fixed", " by "),
    "completed": (" as completed", ""),
    "not_planned": (" as not planned", ""),
    "invalid": (" as invalid", ""),
    "not_reproducible": (" as not reproducible", ""),
    "duplicate": (" as a duplicate", " of "),
    "fix_linked": (", with a fix under review", " in "),
    "fix_merged": (", with a fix merged", " in "),
}
_MOST_TASKS = 5


def state_of(summary: Summary, thread: Thread) -> list[Span]:
    """The outcome, or with none the bare state."""
    return outcome_spans(summary.outcome, thread) if summary.outcome else [Span("own", thread.state.capitalize())]


def outcome_spans(outcome: Outcome, thread: Thread) -> list[Span]:
    """Whatever a person could have typed is a `text` span, which each format makes inert."""
    state = "Reopened" if outcome.state == "open" and outcome.reason == "reopened" else outcome.state.capitalize()
    words, before_ref = _WORDS.get(outcome.ending, ("", ""))
    spans = [Span("own", state + words)]
    if outcome.ending == "closed" and outcome.reason and outcome.reason.lower() != "closed":
        spans += [Span("own", " as "), _text(outcome.reason.replace("_", " ").lower())]
    if before_ref and (ref := _reference(outcome, thread)):
        spans += [Span("own", before_ref), ref]
    tasks = outcome.tasks or ()
    if len(tasks) > (outcome.state == "closed"):
        each = [f"{one.target}: {one.status}{f', for {one.milestone}' * bool(one.milestone)}" for one in tasks]
        more = [f"{len(each) - _MOST_TASKS} more"] * (len(each) > _MOST_TASKS)
        return [*spans, Span("own", " ("), _text("; ".join([*each[:_MOST_TASKS], *more])[:500]), Span("own", ")")]
    # A report that was turned down often keeps a milestone in which nothing of it ships.
    if outcome.milestone and outcome.ending in ("fixed", "completed", "closed", "fix_linked", "fix_merged", "open"):
        spans += [Span("own", ", for " if outcome.ending == "fixed" else ", in milestone "), _text(outcome.milestone)]
    return spans


def _text(words: str) -> Span:
    """With no link that could be followed."""
    words = one_line(words)
    return Span("code" if re.search(r"(?i)://|www\.", words) else "text", words)


def _reference(outcome: Outcome, thread: Thread) -> Span | None:
    ref, target = re.sub(r"(?<=\b[0-9a-f]{10})[0-9a-f]{30}$", "", outcome.ref or ""), href(outcome.url or "")
    # Plain-text trackers link these words themselves, and any link to another GitHub server leaves a trace there.
    linked = thread.markup == "plain" and re.match(r"(?:bug|attachment) \d", ref)
    if target and not (ref and (linked or (thread.tracker == "github" and not is_on_github(target)))):
        is_label = thread.markup != "plain" and not is_on_github(target) and re.fullmatch(r"\w[\w -]*", ref)
        return Span("link", ref, target) if is_label else Span("url", target)
    return _text(ref) if ref else None
