"""What the unlabelled threads teach: the lexicon, word vectors, and the auto-encoder's sentences."""

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from scipy.sparse import coo_array
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd
from torch import Tensor

from summarizer.bugsum.lexicon import PAD, Lexicon
from summarizer.bugsum.text import Stems, content, stem
from summarizer.text.posts import read_posts
from summarizer.thread import Thread
from summarizer.training.keys import read_records

_WINDOW = 4


def read_reports(data: Path) -> Iterator[list[Stems]]:
    """The distinct sentences that people wrote in each training thread."""
    for name in ("long.jsonl.xz", "short.jsonl.xz"):
        for thread in read_records(data / "threads" / name, Thread):
            units = (unit for post in read_posts(thread) if not post.comment.bot for unit in post.units)
            yield list(dict.fromkeys(stem(unit.text for unit in units)))


def sample(reports: Sequence[Sequence[Stems]], lexicon: Lexicon, count: int, seed: int) -> list[list[int]]:
    """Up to `count` distinct sentences without their stop words, as rows of the lexicon."""
    distinct = list(dict.fromkeys(filter(None, (content(stems) for report in reports for stems in report))))
    return [lexicon.rows(stems) for stems in random.Random(seed).sample(distinct, min(count, len(distinct)))]


def word_vectors(reports: Sequence[Sequence[Stems]], lexicon: Lexicon, width: int, seed: int) -> Tensor:
    """Word vectors by the SVD of positive pointwise mutual information, with entries of about unit variance."""
    distinct = dict.fromkeys(stems for report in reports for stems in report)
    words = np.array([row for stems in distinct for row in (*lexicon.rows(stems), *[PAD] * _WINDOW)])
    pairs = np.concatenate([[words[:-gap], words[gap:]] for gap in range(1, _WINDOW + 1)], axis=1)
    pairs = pairs[:, (pairs != PAD).all(0)]
    counts = coo_array((np.ones(pairs.shape[1], np.float32), tuple(pairs)), shape=(len(lexicon),) * 2).tocsr()
    counts = (counts + counts.T).tocoo()
    totals = counts.sum(0)
    counts.data = np.log(counts.data * totals.sum() / (totals[counts.row] * totals[counts.col])).clip(min=0)
    vectors = randomized_svd(counts.tocsr(), width, random_state=seed)[0]
    vectors = normalize(vectors - vectors.mean(0)) * width**0.5
    vectors[PAD] = 0
    return torch.from_numpy(vectors).float()
