"""Whether a thread is in English, the one language that the network has learned."""

import re

import py3langid

from summarizer.text.discussion import Discussion

_NO_WORD = re.compile(r"(?<![!-~])[!-~]*[0-9/_][!-~]*")  # Addresses, hashes and names from code.
_NO_LANGUAGE = "zxx"
_CLEAR_LEAD = 15  # In log-likelihood. A few words of English can fall short of some other language, but seldom by this.


def is_english(discussion: Discussion) -> bool:
    """True unless its opening sentences are clearly in another language."""
    sample = " ".join(unit.text[:200] for unit in discussion.units[:100] if unit.kind == "text")
    scores = dict(py3langid.rank(_NO_WORD.sub("", sample)))
    del scores[_NO_LANGUAGE]
    return bool(max(scores.values()) - scores["en"] < _CLEAR_LEAD)
