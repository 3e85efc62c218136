"""Spots text that must never be quoted, since a comment's edit history is public for good.

Every pattern starts at a fixed word or sign, or at the start of a run, so the time is linear.
"""

import html
import re
import unicodedata

# What a reader of the rendered text would not see: Markdown's escapes, and characters of no width.
_UNSEEN = re.compile(r"\\(?=[^\w\s]|_)|[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")

_INLINE_TAG = re.compile(r"</?(?:code|kbd|b|i|em|strong)>")

_ADDRESS = re.compile(
    r"""
    (?<=[\w.+*…-])  (?<!\bgit) (?:@|%40)                 # git@host is where one clones from, not a person
      (?! v?\d+\.[\dx] | \d(?:\.\d)?x\. )                # pkg@1.2.3-rc.one, icon@2x.png
      (?:[\w*-]{1,63}\.){1,8} (?!(?:service|socket|timer)\b) (?:[^\W\d_]{2,24}\b(?![(.]\w)|\*{2})
    | \w@(?:\.\.\.|x{4})
    | <email\ address\ hidden> | \[email\sprotected\]
    | \w\ ?(?:[\[({<]\ ?(?:at|@)\ ?[\])}>]|_at_|-at-(?=\w+-dot-))\ ?[\w-]{1,63}
      (?:\.|\ ?[\[({<_-]\ ?(?:dot|\.)\ ?[\])}>_-]\ ?|\ dot\ )[a-z]{2}
    | \w\ (?:at|@)\ [\w.-]{1,63}\ ?(?:\ dot\ |[\[({<](?:dot|\.)[\])}>])\ ?(?:[a-z]{2}|com|org|net|edu|gov|dev|info)\b
    | \w\ (?:at\ |@\ ?)(?:gmail|googlemail|hotmail|yahoo|outlook|protonmail|icloud)\.[a-z]{2}
    | \w\ (?:(?-i:AT)|@)\ [\w.-]{1,63}\.(?:com|org|net|edu)\b
    """,
    re.IGNORECASE | re.VERBOSE,
)

_ISSUED = re.compile(
    r"""
    -----BEGIN\ [A-Z ]{0,30}PRIVATE\ KEY
    | (?<![\w-]) (?:
        (?:gh[pousr]_|github_pat_|glpat-|xox[abeprs]-|xapp-|[sr]k_(?:live|test)_|whsec_|pypi-Ag|dop_v1_|ya29\.)[\w-]{16}
        | (?:hf|npm)_[A-Za-z0-9]{30} | sk-(?:[a-z]{2,8}-){0,2}\w{20} | AIza[\w-]{30} | (?:AKIA|ASIA)[A-Z0-9]{16}
        | eyJ[\w-]{8,}+\.[\w-]{8}
    )
    | hooks\.slack\.com/services/\w | /api/webhooks/\d+/\w
    | \$(?:[156y]|2[aby]|argon2i?d?)\$[\w./=,]{1,40}\$[\w./]{8}
    """,
    re.VERBOSE,
)

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END|\Z)", re.DOTALL)

_VALUE = r"""(?P<value>[^\s"'`,;&<]{1,200})"""
_ASSIGNED = r"""["'`*]{0,2}[ \t]{0,40}(?:=>|:=|=(?!=)|:(?!:))[ \t*]{0,40}(?:[ub]?["'`])?"""
_PASSWORD = r"(?:passw(?:or)?d|passphrase|(?<=[a-z]_)(?:pass|pwd)|(?<=admin)pass|secret)"
_KEY = r"(?:token|(?:api|access|secret|private|auth|license|account)[ _-]?key|signature|[?&](?:key|sig)|session_?id)"

# A password can be any word, so the place alone has to tell that it is one.
_PASSWORDS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"://[^\s/:@]{0,100}:(?P<value>[^\s/@]{1,200})@",
        # In "my password: nothing happens", the colon starts a clause.
        rf"{_PASSWORD}(?!: (?-i:[a-z]{{1,20}} [a-z]{{1,20}}[ .,])){_ASSIGNED}{_VALUE}",
        rf"--[\w-]{{0,30}}{_PASSWORD}[ =][\"']?(?!-|(?:option|flag|argument|parameter|is|to|and|or)\b){_VALUE}",
        rf"<{_PASSWORD}>{_VALUE}</",
        rf"(?:{_PASSWORD} (?:is|was|to)|identified by) [\"'`]{_VALUE}[\"'`]",
        rf"{_PASSWORD} (?:is|was) (?=[a-z]{{0,40}}\d){_VALUE}",
        rf"\b(?:curl\b[^\n]{{0,200}}? (?:-u|--user) ?[\"']?[\w.-]{{1,60}}:|sshpass -p ?[\"']?){_VALUE}",
        rf"\bmysql\w{{0,5}} [^\n]{{0,200}}?(?<= )(?-i:-p)[\"']?{_VALUE}",
    )
]
# "token" and "signature" have everyday meanings too, so the value has to look the part.
_KEYS = re.compile(
    rf"(?:{_KEY}(?:{_ASSIGNED}| is | |>)|\b(?:bearer|authorization: basic) |://(?=\w{{20,200}}@))"
    r"(?P<value>[\w+/=.~%-]{12,200})",
    re.IGNORECASE,
)
# Each pattern of `_PASSWORDS` and `_KEYS` holds one of these. Most text has none, and is spared them all.
_CUE = re.compile(r"pass|pwd|secret|://|identified|curl|mysql|token|key|sig|session|bearer|basic", re.IGNORECASE)
_PLACEHOLDER = re.compile(
    r"[\W_]*|x{2,}|[$%{\[(<].*|.*\*{3}.*|(?:your|my)[_-].*|[a-z_.]+[(\[].*|(?:self|this|conf|config|args|os)\..*"
    r"|[a-z_.]*(?:passw(?:or)?d|pass|pwd)\W*|(?:none|null|nil|true|false|yes|no|str|string|redacted|hidden)\W*",
    re.IGNORECASE,
)

_RUN = re.compile(r"[A-Za-z0-9+/_-]{32,}")
_SYLLABLE = re.compile(r"[A-Z]?[a-z]+|[A-Z]+|[0-9]+")
_HEX_WORD = re.compile(r"I?[0-9a-f]{7,}|[0-9A-F]{7,}")
_WORDY = 2.4
"""Random base 64 changes between digits and letter cases every two characters; names and paths do so less often."""


def is_sensitive(text: str) -> bool:
    """Whether the text holds something shaped like a token, a key, a password or an e-mail address."""
    text = _UNSEEN.sub("", unicodedata.normalize("NFKC", html.unescape(_INLINE_TAG.sub("`", text))))
    return bool(
        _ADDRESS.search(text)
        or _ISSUED.search(text)
        or (_CUE.search(text) and _names_a_secret(text))
        or any(_looks_random(run) for run in _RUN.findall(text))
    )


def _names_a_secret(text: str) -> bool:
    passwords = (found["value"] for place in _PASSWORDS for found in place.finditer(text))
    keys = (found["value"] for found in _KEYS.finditer(text))
    return not all(map(_PLACEHOLDER.fullmatch, passwords)) or any(map(_looks_like_key, keys))


def _looks_like_key(value: str) -> bool:
    syllables = _SYLLABLE.findall(value)
    mixed = any(map(str.isdigit, syllables)) and any(map(str.isalpha, syllables))
    return not _PLACEHOLDER.fullmatch(value) and (mixed or len(value) < _WORDY * len(syllables))


def _looks_random(run: str) -> bool:
    syllables = _SYLLABLE.findall(_HEX_WORD.sub(" ", run))
    letters = "".join(syllables)
    both_cases = min(sum(map(str.isupper, letters)), sum(map(str.islower, letters))) >= len(letters) / 6
    return both_cases and 28 <= len(letters) < _WORDY * len(syllables)


def private_keys(text: str) -> list[tuple[int, int]]:
    """Where each private key starts and ends. Its last line is too short to be known by its shape."""
    return [key.span() for key in _PRIVATE_KEY.finditer(text)]
