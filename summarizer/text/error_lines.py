"""The one row of a long output that says what went wrong."""

import re

from summarizer.text.parsing.machine_text import looks_like_error

_ROW = re.compile(r"[^\s>].*\S")
# Not in the name of a variable, as in `failed=no`.
_FAILS = re.compile(r"(?:error|exception|fatal|panic|fail|(?<!de)fault|denied|abort|assert)(?!\w*=)", re.I)
_ONLY_WARNS = re.compile(r"(?:[\d:., \[\]TZ+-]{8,40})?\W{0,2}warn", re.I)
_LABELLED_ERROR = re.compile(
    r"(?:[\d:., \[\]TZ+-]{8,40})?(?:[\w.]{0,80}(?:Error|Exception)|ERROR|FATAL|error|fatal|panic)(?:\[\w+\])?:"
    r"[ \t]+[^\s=;{}]+ [^\s=;{}]+ [^\r\n]*[^\s;{},]$"
)


def error_line(body: str, start: int, end: int) -> tuple[int, int] | None:
    """Python says what went wrong at the end of a trace, and most others at its start."""
    traceback = body.find("Traceback (most", start, end) >= 0
    start, end = (max(start, end - 4000), end) if traceback else (start, min(end, start + 20_000))
    rows = list(_ROW.finditer(body, start, end))
    failing = [
        at
        for at, row in enumerate(rows)
        if _FAILS.search(row[0][:300])
        and looks_like_error(row[0][:300])
        and not row[0].startswith(("at ", "File ", "Traceback", "raise"))
        and not _ONLY_WARNS.match(row[0])
    ]
    if not failing:
        return None
    at = failing[-1] if traceback else failing[0]
    # Mail wraps a long message.
    wrapped = [
        row
        for row in rows[at + 1 : at + 2]
        if row[0][0].islower() and body[row.start() - 1] == "\n" and not row[0].startswith("at ")
    ]
    first, last = rows[at].start(), (wrapped or [rows[at]])[0].end()
    return (first, last) if last - first <= 300 else None


def labelled_error(body: str, start: int, end: int) -> tuple[int, int] | None:
    """A row that no script or patch would hold, since it opens with its own label."""
    rows = _ROW.finditer(body, start, min(end, start + 20_000))
    return next((row.span() for row in rows if len(row[0]) <= 300 and _LABELLED_ERROR.match(row[0])), None)
