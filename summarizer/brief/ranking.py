"""One score for each unit, for a budget that is a share of the units instead of a number of words."""

import numpy as np

from summarizer.brief.passages import Passages
from summarizer.brief.reading import Floats, Reading
from summarizer.brief.tuning import Tuning
from summarizer.brief.verdicts import Jury
from summarizer.discussion import read_posts
from summarizer.extracts import Extract, ranked
from summarizer.summary import Request, Summary


def believabilities(reading: Reading) -> Floats:
    """How far the replies let one believe each unit of the graph. It is 1 where none judges it."""
    passages, jury = Passages(reading), Jury(reading, Tuning())
    judged = {link.target for link in reading.links}
    beliefs = np.ones(len(reading.graph.units), np.float32)
    for unit, post in enumerate(reading.graph.post_of):
        if post in judged and (passage := passages.of(range(unit, unit + 1))):
            beliefs[unit] = jury.verdict(passage).believability
    return beliefs


def scores(reading: Reading) -> Floats:
    """Each unit's chance of stating a fact or a confirmed claim, times its believability, unless it is refuted."""
    return _merit(reading, believabilities(reading))


def _merit(reading: Reading, beliefs: Floats) -> Floats:
    confirmed, refuted = reading.verdict[:, 0], reading.verdict[:, 1]
    salience = 1 - (1 - reading.fact.sum(1)) * (1 - confirmed)
    merit: Floats = salience * beliefs * (1 - refuted)
    return merit


def top_share(reading: Reading, request: Request) -> Summary:
    """The best `request.percent` of all the thread's units. Those that the network did not read come last."""
    graph, posts = reading.graph, read_posts(request.thread)
    places = ((post.comment.number, unit.start) for post in posts for unit in post.units)
    position = {place: at for at, place in enumerate(places)}
    read = [position[post.comment.number, unit.start] for post in graph.posts for unit in post.units]
    merit, beliefs = np.full(len(position), -1.0), np.ones(len(position))
    believed = believabilities(reading)
    merit[read], beliefs[read] = _merit(reading, believed), believed
    return Extract(request, posts).summary(ranked(merit), believability=beliefs.tolist())
