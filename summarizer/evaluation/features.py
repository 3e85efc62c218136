"""What the refitted ranking knows of each sentence: all that `brief` makes of it, and its length and place."""

import numpy as np
from scipy.stats import rankdata

from summarizer.evaluation.baselines import Matrix, centroid, mmr, plain_lexrank, tf_idf
from summarizer.evaluation.reports import Report
from summarizer.readers.builtin.prediction import Prediction
from summarizer.readers.reading import VERDICTS, Floats


def features(report: Report, prediction: Prediction, merit: Floats) -> Matrix:
    """One row for each of the report's sentences. `merit` is the score that `brief` gives each unit."""
    graph = prediction.graph
    said = np.column_stack(
        [merit, prediction.fact.sum(1), prediction.fact, prediction.good, prediction.verdict, prediction.needs]
    )
    doubts, learned, plain = (
        report.pool(graph.discussion.posts, values, absent=0)
        for values in (_doubts(prediction), said, graph.inputs.units.numpy())
    )
    vectors = tf_idf(report)
    ranks = np.column_stack([rank(vectors) for rank in (centroid, mmr, plain_lexrank)])
    places = _places(report)
    telling = np.column_stack([learned[:, :2], report.pool(report.posts, ranks, absent=0), places[:, :2]])
    standing = rankdata(telling, axis=0) / len(telling)
    return np.column_stack([doubts, learned, plain, places, standing, _around(report, standing)])


def _doubts(prediction: Prediction) -> Matrix:
    post_of = np.array(prediction.graph.discussion.post_of)
    of_unit, of_post = np.zeros((2, len(post_of))), np.zeros((2, len(prediction.graph.discussion.posts)))
    for link in prediction.links:
        side = int(link.sign > 0)
        of_post[side, link.target] = max(of_post[side, link.target], link.chance)
        of_unit[side, list(link.about)] += link.chance * np.array(list(link.about.values()))
    return np.column_stack([*of_unit, *of_post[:, post_of], prediction.verdict[:, VERDICTS.index("refuted")]])


def _places(report: Report) -> Matrix:
    comments = np.array([sentence.comment for sentence in report.sentences])
    order, sizes = np.arange(len(comments)), np.bincount(comments)[comments]
    within = order - np.searchsorted(comments, comments)
    lengths = np.array([(sentence.words, len(sentence.text)) for sentence in report.sentences])
    whole = np.broadcast_to([len(comments), comments[-1]], (len(comments), 2))
    in_comment = [within, sizes - within, sizes, within / sizes]
    return np.column_stack([lengths, whole, order, order / len(order), comments, comments[-1] - comments, *in_comment])


def _around(report: Report, values: Matrix) -> Matrix:
    """The values of the sentence before and after, and their mean over the comment. Annotators pick runs."""
    comments = np.array([sentence.comment for sentence in report.sentences])
    together = comments[:, None] == comments
    before, after = ((together * np.eye(len(comments), k=step)) @ values for step in (-1, 1))
    return np.column_stack([before, after, together @ values / together.sum(1, keepdims=True)])
