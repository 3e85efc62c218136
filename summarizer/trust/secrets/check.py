"""Spots text that must never be quoted, since a comment's edit history is public for good.

Here and in the modules that it asks, a pattern reads either a bounded stretch or a run from its start, so the time is
linear.
"""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence

from summarizer.entities import unescape
from summarizer.trust.secrets.addresses import addresses
from summarizer.trust.secrets.commands import passed_passwords
from summarizer.trust.secrets.connections import logins
from summarizer.trust.secrets.labels import named_secrets
from summarizer.trust.secrets.personal import personal_numbers
from summarizer.trust.secrets.values import SYLLABLE, WORDY, Span, disjoint, to_its_end, values_in

# What a reader of the rendered text would not see: Markdown's escapes, and characters of no width.
_UNSEEN = re.compile(r"\\(?=[^\w\s\\]|_)|[\x00-\x08\x0e-\x1f\x7f\xad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff]")

_INLINE_TAG = re.compile(r"</?(?:code|kbd|b|i|em|strong)>")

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

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END[A-Z ]{0,50}-{0,5}|\Z)", re.DOTALL)

_RUN = re.compile(r"[A-Za-z0-9+/_-]{32,}")
_HEX_WORD = re.compile(r"I?[0-9a-f]{7,}|[0-9A-F]{7,}")
# The ids of these pages are random, but whoever links to one means it to be read. A query may still hold a key.
_SHARED_PAGE = r"""://(?:www\.)?(?:
    (?:docs|drive|groups|colab\.research)\.google\.com | gist\.github(?:usercontent)?\.com | youtube\.com | dropbox\.com
    | 1drv\.ms | photos\.app\.goo\.gl | lore\.kernel\.org | (?:\w{1,20}\.)?figma\.com | miro\.com | canva\.com
    | sketch\.com | xd\.adobe\.com | whimsical\.com | (?:[\w-]{1,40}\.)?invisionapp\.com | hackmd\.io
    )/[\w/.+=%:()~-]*(?:[?&\#](?:id|list|node-id|page-id|type|mode|t|m|usp|tab|heading|gid|slide)=[\w.%:-]*)*"""
# As random and as public: a playground's code, a temporary folder, an LVM volume, the hash of a key or a package.
_PUBLIC = re.compile(
    rf"""{_SHARED_PAGE}
    | ://(?:play\.(?:ruff\.rs|rust-lang\.org) | pyright-play\.net | black\.vercel\.app | pyrefly\.org/sandbox
        | vega\.github\.io/editor | www\.typescriptlang\.org/play | groups\.google\.com/forum)[/?\#][^\s"<>]*
    | /tmp/(?:[\w-]{{1,30}}\.|tmp)[A-Za-z0-9]{{6,15}}(?![\w+-])
    | \b[A-Za-z0-9]{{6}}(?:-[A-Za-z0-9]{{4}}){{5}}-[A-Za-z0-9]{{6}}\b
    | \b(?:SHA256:|sha(?:1|256|384|512)-|h1:)[A-Za-z0-9+/]{{27,86}}""",
    re.VERBOSE,
)
_DISGUISE = re.compile(rf"{_INLINE_TAG.pattern}|&#?\w{{1,30}};?|{_UNSEEN.pattern}|[^\x00-\x7f]")
_BREAK = re.compile(r"[\s`>]{2,}|[^\S ]|`")
_ANNOUNCED = re.compile(r"pass|pwd|secret|key|token|cookie|phone|account|card|iban|`@|@`", re.IGNORECASE)
_LINE = re.compile(r"[^\n`]+")


def is_sensitive(text: str) -> bool:
    """Whether the text holds something shaped like a credential, an e-mail address or a person's number."""
    return any(_secrets(_as_read(text)))


def secret_spans(text: str) -> list[Span]:
    """Where the secrets themselves stand, sorted and disjoint. One may be known only by the line before it."""
    read, origins = _rewritten(text, range(len(text) + 1), _DISGUISE, _as_read)
    found = disjoint([*private_keys(text), *((origins[a], max(origins[b], origins[a] + 1)) for a, b in _secrets(read))])
    if not _ANNOUNCED.search(read):
        return found
    joined, origins = _rewritten(read, origins, _BREAK, lambda gap: " " * (gap != "`"))
    known = {at for span in found for at in range(*span)}
    # Joined lines run on, so there a secret ends with its line.
    lines = (_LINE.match(text, origins[a], origins[b - 1] + 1) for a, b in _secrets(joined) if origins[a] not in known)
    return disjoint([*found, *(line.span() for line in lines if line)])


def private_keys(text: str) -> list[Span]:
    """Where each private key starts and ends. Its last line is too short to be known by its shape."""
    return [key.span() for key in _PRIVATE_KEY.finditer(text)]


def _as_read(text: str) -> str:
    return _UNSEEN.sub("", unicodedata.normalize("NFKC", unescape(_INLINE_TAG.sub("`", text))))


def _rewritten(
    text: str, origins: Sequence[int], pattern: re.Pattern[str], rewrite: Callable[[str], str]
) -> tuple[str, list[int]]:
    """The text with each match rewritten, and where each of its characters, and its end, came from."""
    pieces, kept, done = [], list[int](), 0
    for found in pattern.finditer(text):
        new = "" if found[0] == "\\" else rewrite(found[0])
        pieces += [text[done : found.start()], new]
        kept += [*origins[done : found.start()], *[origins[found.start()]] * len(new)]
        done = found.end()
    return "".join([*pieces, text[done:]]), [*kept, *origins[done:]]


def _secrets(text: str) -> Iterator[Span]:
    # "İ" alone grows in lower case, which would put the offsets of the two texts out of step.
    lower = text.replace("İ", "i").lower()
    yield from addresses(text, lower)
    yield from (to_its_end(text, *found.span()) for found in _ISSUED.finditer(text))
    for finder in (named_secrets, logins, passed_passwords, personal_numbers):
        yield from finder(text, lower)
    if _RUN.search(text):
        yield from values_in(_PUBLIC.sub(lambda name: " " * len(name[0]), text), _RUN, _looks_random)


def _looks_random(run: str) -> bool:
    syllables = SYLLABLE.findall(_HEX_WORD.sub(" ", run))
    letters = "".join(syllables)
    both_cases = min(sum(map(str.isupper, letters)), sum(map(str.islower, letters))) >= len(letters) / 6
    return both_cases and 28 <= len(letters) < WORDY * len(syllables)
