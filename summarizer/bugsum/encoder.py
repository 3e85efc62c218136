"""Sentence vectors (section 3.3): the encoder half of the Bi-GRU auto-encoder."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

import torch
from torch import Tensor, nn

_BATCH = 512


class SentenceEncoder(nn.Module):
    """A sentence's vector is the last state of the forward GRU joined to that of the backward one."""

    def __init__(self, words: Tensor, dimensions: int) -> None:
        super().__init__()
        # Frozen: were the words free to move, the auto-encoder could meet its MSE loss by making them all alike.
        self.words = nn.Embedding.from_pretrained(words, freeze=True)
        self.gru = nn.GRU(words.shape[1], dimensions // 2, batch_first=True, bidirectional=True)
        self.dimensions = 2 * self.gru.hidden_size

    def forward(self, rows: Tensor) -> Tensor:
        """Vectors for a batch of sentences of one length."""
        return torch.cat(tuple(self.gru(self.words(rows))[1]), dim=1)

    def encode(self, sentences: Sequence[Sequence[int]]) -> Tensor:
        """One row for each sentence. A sentence with no words gets zeros."""
        vectors: Tensor = self.words.weight.new_zeros(len(sentences), self.dimensions)
        for batch in equal_lengths(sentences, range(len(sentences)), _BATCH):
            vectors[batch] = self(torch.tensor([sentences[at] for at in batch], device=vectors.device))
        return vectors


def equal_lengths(sentences: Sequence[Sequence[int]], order: Iterable[int], size: int) -> Iterator[list[int]]:
    """Positions in batches of at most `size` sentences, which need no padding. Empty sentences are left out."""
    for length, members in groupby(sorted(order, key=lambda at: len(sentences[at])), lambda at: len(sentences[at])):
        alike = list(members) if length else []
        yield from (alike[start : start + size] for start in range(0, len(alike), size))
