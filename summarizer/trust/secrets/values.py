"""Tells a secret from what else may stand in its place: a placeholder, a variable, a path or a type."""

import re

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
