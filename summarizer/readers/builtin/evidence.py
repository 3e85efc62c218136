"""What the verifier is told of a line or a mark. Chances are given as log-odds."""

from math import log, log1p
from typing import NamedTuple, SupportsFloat

import numpy as np

from summarizer.readers.builtin.features import PostFeatures, UnitFeatures
from summarizer.readers.builtin.network import ENDS, HELD, WHOLE
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.reading import Floats, Link
from summarizer.text.passages import Passage


class LineEvidence(NamedTuple):
    most_good: float
    mean_good: float
    first_good: float
    least_good: float
    behind_best: float
    good_elsewhere: float
    picked: float
    most_wrong: float
    mean_wrong: float
    approved: float
    faulted: float
    warning: float
    fact: float
    role: float
    opens: float
    closes: float
    clarity: float
    suggested: float
    confirmed: float
    refuted: float
    mixed: float
    request: float
    unsolved: float
    for_it: float
    against_it: float
    words: float
    terse: float
    units: float
    dangles: float
    omits: float
    is_snippet: float
    in_description: float
    by_maintainer: float
    by_reporter: float
    lateness: float
    closed: float
    near_title: float
    has_reference: float
    asks: float


class MarkEvidence(NamedTuple):
    link: float
    judged: float
    both: float
    good: float
    wrong: float
    confirmed: float
    refuted: float
    mixed: float
    distance: float
    words: float
    by_maintainer: float
    by_reporter: float
    by_author: float


def odds(chance: SupportsFloat) -> float:
    chance = min(max(float(chance), 0.002), 0.998)
    return log(chance / (1 - chance))


def clarity(prediction: Prediction, units: range) -> float:
    """The chance that nothing before or after these units is needed to make sense of them."""
    _, looks_back, _, leans = prediction.needs[units.start]
    return float((1 - looks_back - leans) * (1 - prediction.needs[units[-1], 2]))


def of_line(prediction: Prediction, passage: Passage, kind: int) -> LineEvidence:
    """`kind` is the position in `FACTS` of what the line would be shown as."""
    rows, inputs = slice(passage.units.start, passage.units.stop), prediction.graph.inputs
    good, wrong = prediction.good[rows, kind], prediction.wrong[rows, kind]
    weights: Floats = (good + 1e-6) / (good + 1e-6).sum()
    confirmed, refuted, mixed = map(odds, prediction.verdict[rows].max(0))
    post = PostFeatures(*inputs.posts[passage.post].tolist())
    units = UnitFeatures(*inputs.units.numpy()[rows].max(0).tolist())
    return LineEvidence(
        most_good=odds(good.max()),
        mean_good=odds(good.mean()),
        first_good=odds(good[0]),
        least_good=odds(good.min()),
        behind_best=odds(good.max()) - odds(prediction.good[:, kind].max()),
        good_elsewhere=odds(np.delete(prediction.good[rows], kind, 1).max()),
        picked=odds(prediction.pick[rows, kind].max()),
        most_wrong=odds(wrong.max()),
        mean_wrong=odds(wrong.mean()),
        approved=odds(prediction.approved[rows, kind].mean()),
        faulted=odds(prediction.faulted[rows, kind].mean()),
        warning=odds(prediction.warning[rows].max()),
        fact=odds(prediction.fact[rows, kind].max()),
        role=odds(weights @ prediction.role[rows, kind]),
        opens=odds(prediction.ends[rows.start, ENDS.index("opens")]),
        closes=odds(prediction.ends[rows.stop - 1, ENDS.index("closes")]),
        clarity=odds(clarity(prediction, passage.units)),
        suggested=odds(weights @ prediction.held[rows, HELD.index("suggested")]),
        confirmed=confirmed,
        refuted=refuted,
        mixed=mixed,
        request=odds(prediction.whole[WHOLE.index("request")]),
        unsolved=odds(prediction.whole[WHOLE.index("unsolved")]),
        for_it=odds(_firmest(prediction, passage, 1)),
        against_it=odds(_firmest(prediction, passage, -1)),
        words=log1p(passage.words),
        terse=passage.words < 8,
        units=log(len(passage.units)),
        dangles=passage.dangles,
        omits=passage.quotation.omitted is not None,
        is_snippet=passage.quotation.kind != "text",
        in_description=post.is_first,
        by_maintainer=post.by_maintainer,
        by_reporter=post.by_reporter,
        lateness=post.lateness,
        closed=post.closed,
        near_title=units.near_title,
        has_reference=units.has_reference,
        asks=units.is_question,
    )


def _firmest(prediction: Prediction, passage: Passage, sign: int) -> float:
    links = (link for link in prediction.links if link.target == passage.post and link.sign == sign)
    return max((link.chance * link.about[unit] for link in links for unit in passage.units), default=0.0)


def of_mark(prediction: Prediction, link: Link) -> MarkEvidence:
    """For the unit that the link is likeliest to be about."""
    claim, discussion = link.claim, prediction.graph.discussion
    reply, target = (discussion.posts[at].comment for at in (link.reply, link.target))
    confirmed, refuted, mixed = map(odds, prediction.verdict[claim])
    return MarkEvidence(
        link=odds(link.chance),
        judged=odds(link.about[claim]),
        both=odds(link.chance * link.about[claim]),
        good=odds(prediction.good[claim].max()),
        wrong=odds(prediction.wrong[claim].max()),
        confirmed=confirmed,
        refuted=refuted,
        mixed=mixed,
        distance=log(link.reply - link.target),
        words=log1p(len(discussion.units[link.source].text[:1000].split())),
        by_maintainer=reply.role == "maintainer",
        by_reporter=reply.author == discussion.posts[0].comment.author,
        by_author=reply.author == target.author,
    )
