"""What the tracker itself records of a report, in words."""

from bot.render.page.inert import shown
from summarizer.thread import Event

# What happened, and the words before what it refers to.
_WORDS = {
    "closed": ("Closed", "with"),
    "reopened": ("Reopened", "with"),
    "duplicate": ("Marked as a duplicate", "of"),
    "fix_linked": ("A fix was proposed", "in"),
    "fix_merged": ("A fix was merged", "in"),
    "fix_dropped": ("A fix was given up", "in"),
}


def told(event: Event) -> tuple[str, str]:
    """Such as "Closed as not planned", and the name of the commit, pull request or report that ends the sentence."""
    words, before_ref = _WORDS[event.kind]
    reason = shown(event.reason or "").replace("_", " ").lower()
    if event.kind == "closed" and reason not in ("", "closed"):
        words += f" as {reason}"
    ref = shown(event.ref or event.url or "")
    return f"{words} {before_ref}" if ref else words, ref
