"""Other ways to train the opinion model of `bugsum`, with our model-labelled judging sentences. None of them ships."""

import random
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from rich.progress import Progress
from torch import Tensor

from summarizer.bugsum.classifier import OPINIONS, Classifier, opinion_scores, pad
from summarizer.bugsum.measures import Measures
from summarizer.bugsum.text import Stems, stem
from summarizer.bugsum.weights import Parts
from summarizer.evaluation.ablations import Change
from summarizer.text.posts import read_posts
from summarizer.thread import Thread
from summarizer.training.bugsum import corpora
from summarizer.training.bugsum.classifiers import fit_classifier
from summarizer.training.bugsum.corpora import Example
from summarizer.training.bugsum.pipeline import Sizes
from summarizer.training.keys import LABELS, Key, read_keyed

NEGATIVE, POSITIVE, NEUTRAL = OPINIONS.index("negative"), OPINIONS.index("positive"), len(OPINIONS)


def judging_and_neutral(keyed: Iterable[tuple[Thread, Key]]) -> tuple[list[Example], list[Stems]]:
    """The distinct sentences that judge, and those of people's replies that judge nothing."""
    judging: list[Example] = []
    neutral: list[Stems] = []
    for thread, key in keyed:
        if not key.grounds:
            continue
        bodies = {comment.number: comment.body for comment in thread.comments}
        for (number, start, end), _, sign in key.grounds:
            judging.append(Example(stem([bodies[number][start:end]])[0], POSITIVE if sign == "+" else NEGATIVE))
        left_out = {0, *(link[0] for link in key.links), *(span[0] for span, _, _ in key.grounds)}
        posts = (post for post in read_posts(thread) if not (post.comment.bot or post.comment.number in left_out))
        neutral += stem(unit.text for post in posts for unit in post.units)
    return corpora.without_repeats([one for one in judging if one.stems]), list(filter(None, dict.fromkeys(neutral)))


def designs(data: Path, parts: Parts, reports: Sequence[Sequence[Stems]]) -> Iterator[tuple[str, Change]]:
    """Each design's name, and what gives a report its opinions."""
    folder = data / "threads"
    keyed = read_keyed(folder / "long.jsonl.xz", folder / "long.key.jsonl")
    keyed += read_keyed(folder / "short.jsonl.xz", LABELS / "short.key.jsonl")
    judging, silent = judging_and_neutral(keyed)
    paper = corpora.without_repeats(corpora.read_opinions(data / "corpora" / "bugsum" / corpora.OPINION_DATA))
    labelled = {example.stems for example in paper + judging}
    silent = [stems for stems in silent if stems not in labelled]

    def neutral(count: int, label: int) -> list[Example]:
        return [Example(stems, label) for stems in random.Random(0).sample(silent, min(count, len(silent)))]

    def fit(more: list[Example]) -> Classifier:
        words = parts.encoder.words.weight
        return fit_classifier(paper + more, parts.lexicon, words, seed=0, progress=Progress(disable=True))

    def by(model: Classifier, scores: Callable[[Tensor], list[float]] = opinion_scores) -> Change:
        def change(found: Measures) -> Measures:
            return replace(found, opinions=scores(model(pad([parts.lexicon.rows(stems) for stems in found.stems]))))

        return change

    yield "As shipped, trained again", by(fit(corpora.ordinary(reports, Sizes().ordinary, seed=0)))
    for count in (500, 6000):
        yield f"Two classes, {count:,} neutral as positive", by(fit(judging + neutral(count, POSITIVE)))
    three = fit(judging + neutral(6000, NEUTRAL))
    yield "Three classes, 6,000 neutral, 1 − 2 P(negative)", by(three)
    yield "Three classes, 6,000 neutral, P(positive) − P(negative)", by(three, _difference)


def _difference(chances: Tensor) -> list[float]:
    return (chances[:, POSITIVE] - chances[:, NEGATIVE]).tolist()


def keyed_opinions(key: Key, measures: Measures) -> Measures:
    """Each sentence takes the sign of its comment's links in the key, or 0 if they have none or both."""
    opinions = []
    for post in measures.posts:
        signs = {sign for reply, _, sign in key.links if reply == post.comment.number}
        opinions += [float(("+" in signs) - ("-" in signs))] * len(post.units)
    return replace(measures, opinions=opinions)
