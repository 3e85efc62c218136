"""The keyed tuning threads as a corpus, on which settings can be chosen without a look at SDS, ADS or CDS."""

from collections.abc import Iterable
from pathlib import Path

from summarizer.evaluation.reports import Report, Sentence
from summarizer.text.posts import read_posts
from summarizer.thread import Thread
from summarizer.training.keys import Key, Span, read_keyed


def read_validation(data: Path) -> dict[Report, Key]:
    """Our own units are the sentences. Those that state a fact are gold, and refuted ones are controversial."""
    keyed = read_keyed(data / "threads" / "wide-tune.jsonl.xz", data / "threads" / "wide-tune.key.jsonl")
    return {_report(thread, key): key for thread, key in keyed}


def _report(thread: Thread, key: Key) -> Report:
    sentences = tuple(
        Sentence(f"{post.comment.number}.{at}", unit.text, post.comment.number, unit.start)
        for post in read_posts(thread)
        for at, unit in enumerate(post.units)
    )
    gold = _within(sentences, (span for fact in key.facts for span in fact.evidence))
    refuted = _within(sentences, (claim.span for claim in key.claims if claim.verdict == "refuted"))
    return Report(thread, sentences, gold, controversial=refuted)


def _within(sentences: tuple[Sentence, ...], spans: Iterable[Span]) -> frozenset[str]:
    return frozenset(
        sentence.id
        for comment, start, end in spans
        for sentence in sentences
        if sentence.comment == comment and start < sentence.start + len(sentence.text) and sentence.start < end
    )
