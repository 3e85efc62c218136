"""Spots text that must never be quoted, since a comment's edit history is public for good.

Here and in the modules that it asks, a pattern reads either a bounded stretch or a run from its start, so the time is
linear.
"""

import re
import unicodedata

from summarizer.entities import unescape
from summarizer.trust.secrets.addresses import has_address
from summarizer.trust.secrets.commands import passes_a_password
from summarizer.trust.secrets.connections import has_login
from summarizer.trust.secrets.labels import names_a_secret
from summarizer.trust.secrets.personal import has_personal_number
from summarizer.trust.secrets.values import SYLLABLE, WORDY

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

_PRIVATE_KEY = re.compile(r"-----BEGIN [A-Z ]{0,30}PRIVATE KEY.*?(?:-----END|\Z)", re.DOTALL)

_RUN = re.compile(r"[A-Za-z0-9+/_-]{32,}")
_HEX_WORD = re.compile(r"I?[0-9a-f]{7,}|[0-9A-F]{7,}")
# The ids of these pages are random, but whoever links to one means it to be read. A query may still hold a key.
_SHARED_PAGE = re.compile(
    r"""://(?:(?:docs|drive|groups|colab\.research)\.google\.com|gist\.github(?:usercontent)?\.com|(?:www\.)?youtube\.com
    |(?:www\.)?dropbox\.com|1drv\.ms|photos\.app\.goo\.gl|(?:www\.)?figma\.com|lore\.kernel\.org)/[\w/.+=-]*
    (?:\?(?:id|list)=[\w-]+)?""",
    re.VERBOSE,
)


def is_sensitive(text: str) -> bool:
    """Whether the text holds something shaped like a credential, an e-mail address or a person's number."""
    text = _UNSEEN.sub("", unicodedata.normalize("NFKC", unescape(_INLINE_TAG.sub("`", text))))
    # "İ" alone grows in lower case, which would put the offsets of the two texts out of step.
    lower = text.replace("İ", "i").lower()
    return bool(
        has_address(text, lower)
        or _ISSUED.search(text)
        or names_a_secret(text, lower)
        or has_login(text, lower)
        or passes_a_password(text, lower)
        or has_personal_number(text, lower)
        or (_RUN.search(text) and any(map(_looks_random, _RUN.findall(_SHARED_PAGE.sub(" ", text)))))
    )


def _looks_random(run: str) -> bool:
    syllables = SYLLABLE.findall(_HEX_WORD.sub(" ", run))
    letters = "".join(syllables)
    both_cases = min(sum(map(str.isupper, letters)), sum(map(str.islower, letters))) >= len(letters) / 6
    return both_cases and 28 <= len(letters) < WORDY * len(syllables)


def private_keys(text: str) -> list[tuple[int, int]]:
    """Where each private key starts and ends. Its last line is too short to be known by its shape."""
    return [key.span() for key in _PRIVATE_KEY.finditer(text)]
