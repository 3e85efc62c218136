"""Fit the model that finds unfenced code and output."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from summarizer.text.parsing.lines import read_lines, unfenced
from summarizer.text.parsing.pastes import Features, PasteModel, Row, in_context, is_doubtful, of_line
from summarizer.thread import Thread
from summarizer.training.keys import read_records
from summarizer.training.paste_labels import PASTES, Pastes

_FOLDS = 4
_FEWEST_PROJECTS = 3  # A feature that fewer have is some project's name for a thing, or a person's.
_SLIGHT = 0.02


class Sample(NamedTuple):
    project: str
    rows: list[Row]
    pasted: dict[int, bool]
    """For the positions of the rows that have a label."""


def samples(threads: Iterable[Thread], labels: Path = PASTES) -> Iterator[Sample]:
    by_id = {thread.id: thread for thread in threads}
    for one in (one for one in read_records(labels, Pastes) if one.id in by_id):
        thread, known = by_id[one.id], dict.fromkeys(one.written, False) | dict.fromkeys(one.pasted, True)
        body = next(comment.body for comment in thread.comments if comment.number == one.comment)
        own = unfenced(read_lines(body, thread.markup, "alerts", PasteModel()).lines)
        pasted = {at: known[line.start] for at, (line, _) in enumerate(own) if line.start in known}
        yield Sample(thread.id.rpartition("-")[0], [row for _, row in own], pasted)


def fit(labelled: Sequence[Sample]) -> PasteModel:
    """The second model learns from the first one's scores on projects that it has not seen, as it will meet them."""
    projects, seen = sorted({sample.project for sample in labelled}), list[tuple[Features, bool]]()
    for fold in range(_FOLDS):
        unseen = projects[fold::_FOLDS]
        first = PasteModel(alone=_alone([one for one in labelled if one.project not in unseen]))
        for _, rows, pasted in (one for one in labelled if one.project in unseen):
            scores = first.scores(rows)
            seen += [(in_context(rows, scores, at), label) for at, label in pasted.items() if is_doubtful(rows[at])]
    return PasteModel(alone=_alone(labelled), together=_weights(seen, 0.3))


def _alone(labelled: Sequence[Sample]) -> dict[str, float]:
    """Lines that the patterns know teach it too."""
    lines = [(one.project, of_line(one.rows[at]), label) for one in labelled for at, label in one.pasted.items()]
    spread = Counter(name for _, name in {(project, name) for project, features, _ in lines for name in features})
    common = [
        ({name: 1.0 for name in features if spread[name] >= _FEWEST_PROJECTS}, label) for _, features, label in lines
    ]
    return _weights(common, 0.3)


def _weights(seen: Sequence[tuple[Features, bool]], strength: float) -> dict[str, float]:
    names, model = DictVectorizer(), LogisticRegression(C=strength, fit_intercept=False, max_iter=1000)
    model.fit(names.fit_transform([features for features, _ in seen]), [label for _, label in seen])
    weights = zip(names.feature_names_, model.coef_[0].tolist(), strict=True)
    return {name: round(weight, 2) for name, weight in weights if abs(weight) >= _SLIGHT}
