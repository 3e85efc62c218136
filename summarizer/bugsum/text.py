"""Pre-processing (section 3.1): the software tokenizer, stop words and Porter stemming."""

import re
from collections.abc import Iterable

from Stemmer import Stemmer

Stems = tuple[str, ...]

_READ = 1000  # Characters. The networks see 32 words of a sentence.
_URL = re.compile(r"\b(?:https?|ftp)://\S+|\bwww\.\S+")
_HASH = re.compile(r"\b(?=[a-f]*\d)[0-9a-f]{7,}\b")
_CANNOT = re.compile(r"\b(can|won) ?['’] ?t\b|\bcannot\b", re.I)
_NOT = re.compile(r"n ?['’] ?t\b", re.I)
# A name such as `system.reboot`, `max_tabs` or `XMLParser` falls into its words, which the vocabulary knows.
_TOKEN = re.compile(r"[+-]1\b|[A-Z]+(?![a-z])|[A-Z]?[^\W\d_A-Z]+|\d+(?:\.\d+)*|[?!]")

STOP_WORDS = frozenset(
    Stemmer("porter").stemWords(
        """? ! 0 a about above after again all also am an and any are as at be because been before being below between
        both but by can could d did do does doing down during each few for from further had has have having he hello her
        here hers hi him his how i if in into is it its itself just ll m me more most my myself no nor not now of off on
        once only or other our out over own please re s same she should so some such t than thank that the their them
        then there these they this those through to too under until up ve very was we were what when where which while
        who whom why will with would yes you your""".split()  # noqa: SIM905
    )
)


def tokenize(text: str) -> list[str]:
    """The words of a sentence in lower case. Each URL, hash and number is one word of its kind."""
    text = _HASH.sub("0", _URL.sub(" url ", text[:_READ]))
    text = _NOT.sub(" not", _CANNOT.sub(lambda found: "will not" if found[0][0] in "wW" else "can not", text))
    return ["0" if token[0].isdigit() else token.lower() for token in _TOKEN.findall(text)]


def stem(texts: Iterable[str]) -> list[Stems]:
    """The Porter stems of each text, with its stop words, since an opinion often lies in a "not" or a "too"."""
    stemmer = Stemmer("porter")  # It keeps state, so threads must not share one.
    return [tuple(stemmer.stemWords(tokenize(text))) for text in texts]


def content(stems: Stems) -> Stems:
    """The stems that are not stop words."""
    return tuple(word for word in stems if word not in STOP_WORDS)
