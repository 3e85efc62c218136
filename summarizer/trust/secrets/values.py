"""Tells a secret from what else may stand in its place: a placeholder, a variable, a path or a type."""

import re
from collections.abc import Callable, Iterable, Iterator

Span = tuple[int, int]

SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
WORDY = 2.4
"""Random base 64 changes between digits and letter cases every two characters; names and paths do so less often."""

_PLACEHOLDER = re.compile(
    r"""
    [\W_]* | x{2,}\W* | .*(?:\*{3}|x{5}).* | [{\[(<].* | \$[{(].* | [$%](?:[a-z_:]+\d{0,2}|\d)(?:[^\w@!\#].*)?
    | (?:your|my)[_ -].* | [a-z_.]+[(\[].* | (?:self|this|conf|config|args|os|env|process|settings|secrets|var)\..*
    | [a-z_.]*(?:passw(?:or)?d|pass|pwd|token|_key|apikey|_secret)\W* | [a-z_-]*[_-]here\W*
    | (?:none|null|nil|undefined|true|false|yes|no|on|off|str|string|bool|boolean|int|bytes|text|required|optional
        |redacted|hidden|removed|masked|censored|omitted|filtered|empty|stdin)\W*
    | (?:~|\.{1,2})?/[\w.-]+/.* | /(?:root|tmp) | [a-z]:\\.* | \w+://.* | (?:env|file):.*
    """,
    re.IGNORECASE | re.VERBOSE,
)
_MEASURE = re.compile(
    r"v?\d+(?:[.:/-]\w+)+|0x[0-9a-fA-F]+|\d+(?:[a-zA-Z]{1,2}|-?bits?|chars?)|(?i:sha|md|utf|base)-?\d+(?:-\w+)?"
)
_NAME_OF_A_THING = re.compile(r"[/\\=:(]|\.[a-z]{1,5}$")
# Up to white space, a closing quote or tag, or the next parameter.
_REST = re.compile(r"""(?:(?![.,;:)\]}>]{0,4}(?:\s|$)|\\?["'`”’](?!\w)|</|[&;]\w{1,40}=)\S)*""")


def to_its_end(text: str, start: int, end: int) -> Span:
    """The span with the rest of its word. A pattern stops at signs that a password may well hold."""
    rest = _REST.match(text, end, end + 4000)
    return start, rest.end() if rest else end


def disjoint(found: Iterable[Span]) -> list[Span]:
    """The spans in order, with those that meet as one."""
    spans: list[Span] = []
    for start, end in sorted(found):
        if spans and start <= spans[-1][1]:
            spans[-1] = (spans[-1][0], max(end, spans[-1][1]))
        else:
            spans.append((start, end))
    return spans


def values_in(text: str, pattern: re.Pattern[str], is_secret: Callable[[str], object]) -> Iterator[Span]:
    """Where the pattern's first group, or all of it if it has none, passes the test."""
    group = min(1, pattern.groups)
    return (found.span(group) for found in pattern.finditer(text) if is_secret(found[group]))


def is_real(value: str) -> bool:
    """Whether the value is spelled out. Enough where the place leaves no doubt, as a password can be any word."""
    return not _PLACEHOLDER.fullmatch(value)


def looks_like_password(value: str) -> bool:
    """Whether the value is neither word, number, version nor file. For places where those stand too."""
    value = value.rstrip(".,;:!?)")
    return (
        len(value) >= 6
        and any(map(str.isalpha, value))
        and any(sign.isdigit() or sign in "!@$%^&" for sign in value)
        and not (_MEASURE.fullmatch(value) or _NAME_OF_A_THING.search(value))
        and is_real(value)
    )


def looks_like_key(value: str) -> bool:
    """Whether the value looks made by a machine."""
    syllables = SYLLABLE.findall(value)
    mixed = any(map(str.isdigit, syllables)) and any(map(str.isalpha, syllables))
    return len(value) >= 12 and (mixed or len(value) < WORDY * len(syllables)) and is_real(value)
