"""The measuring phase: what the models make of each sentence, and how believable the replies leave it."""

from collections.abc import Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from summarizer.believability import Opinion, believability
from summarizer.bugsum.behaviours import Behaviours
from summarizer.bugsum.classifier import opinion_scores, pad
from summarizer.bugsum.parameters import Parameters
from summarizer.bugsum.text import Stems, content, stem
from summarizer.bugsum.weights import Parts
from summarizer.extracts import units_of
from summarizer.text.posts import Post
from summarizer.text.references import Reference, find_references


@dataclass(frozen=True)
class Measures:
    """`stems`, `vectors`, `opinions` and `types` have one entry for each sentence of `posts`."""

    posts: Sequence[Post]
    references: list[Reference]
    tf_idf: dict[str, float]
    stems: list[Stems]
    vectors: Tensor
    opinions: list[float]
    types: Tensor


def measure(posts: Sequence[Post], parts: Parts, *, numbered: bool) -> Measures:
    """Run the three models over a thread. `numbered` says that `#12` means comment 12 there."""
    stems = stem(unit.text for unit in units_of(posts))
    kept = [content(sentence) for sentence in stems]
    rows = pad([parts.lexicon.rows(sentence) for sentence in stems]).to(parts.encoder.words.weight.device)
    with torch.no_grad():
        vectors = parts.encoder.encode([parts.lexicon.rows(sentence) for sentence in kept])
        opinions, types = opinion_scores(parts.opinions(rows)), parts.types(rows).argmax(1)
    references = find_references(posts, numbered=numbered)
    return Measures(posts, references, parts.lexicon.tf_idf(kept), stems, vectors, opinions, types)


def evaluations(measures: Measures, parameters: Parameters) -> list[Opinion]:
    """The evaluation behaviours, each with the opinion of the sentence that judges."""
    topical = frozenset(word for word, score in measures.tf_idf.items() if score > parameters.topic_threshold)
    behaviours = Behaviours(measures.posts, measures.opinions, list(map(topical.intersection, measures.stems)))
    explicit = behaviours.explicit(measures.references)
    return list(dict.fromkeys([*explicit, *behaviours.ambiguous(measures.references, parameters.clear_opinion)]))


def beliefs(measures: Measures, parameters: Parameters) -> list[float]:
    """Bscore of each sentence (formulas 1 and 2)."""
    return believability(len(measures.stems), evaluations(measures, parameters))
