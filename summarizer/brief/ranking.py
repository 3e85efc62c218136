"""One score for each unit, for a budget that is a share of the units instead of a number of words."""

import numpy as np

from summarizer.brief.replies import Replies
from summarizer.brief.tuning import Tuning
from summarizer.extracts import Extract, ranked
from summarizer.readers.reading import VERDICTS, Floats, Reading
from summarizer.summary import Summary
from summarizer.text.passages import Passages


def believabilities(reading: Reading) -> Floats:
    """How far the replies let one believe each unit that was read. It is 1 where none judges it."""
    passages, replies = Passages(reading.discussion), Replies(reading, Tuning())
    beliefs = np.ones(len(reading.discussion.units), np.float32)
    for unit in filter(replies.judges, range(len(beliefs))):
        if passage := passages.of(range(unit, unit + 1), widen=False):
            beliefs[unit] = replies.assess(passage, "cause").believability
    return beliefs


def scores(reading: Reading) -> Floats:
    """Each unit's chance of stating a fact or a confirmed claim, times its believability, unless it is refuted."""
    return _merit(reading, believabilities(reading))


def _merit(reading: Reading, beliefs: Floats) -> Floats:
    confirmed, refuted = (reading.verdict[:, VERDICTS.index(name)] for name in ("confirmed", "refuted"))
    salience = 1 - (1 - reading.fact.sum(1)) * (1 - confirmed)
    merit: Floats = salience * beliefs * (1 - refuted)
    return merit


def top_share(reading: Reading, extract: Extract) -> Summary:
    """The best share of all the thread's units. Those that were not read come last."""
    posts = extract.posts
    read, size = reading.discussion.places_in(posts), sum(len(post.units) for post in posts)
    merit, beliefs = np.full(size, -1.0), np.ones(size)
    believed = believabilities(reading)
    merit[read], beliefs[read] = _merit(reading, believed), believed
    return extract.summary(ranked(merit), believability=beliefs.tolist())
