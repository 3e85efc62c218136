"""DPCNN features into a random forest (section 3.2.2), for a sentence's opinion and for its information type."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool1d

from summarizer.bugsum.lexicon import LENGTH, PAD

OPINIONS = ("negative", "positive")
TYPES = ("reproduction", "solution", "other")

_BATCH = 256


def pad(sentences: Sequence[Sequence[int]]) -> Tensor:
    """The sentences as one matrix of `LENGTH` columns."""
    rows = [[*words, *[PAD] * (LENGTH - len(words))] for words in sentences]
    return torch.tensor(rows, dtype=torch.long).reshape(-1, LENGTH)


class Dpcnn(nn.Module):
    """Johnson and Zhang's deep pyramid CNN. Five blocks each halve a sentence, from 32 positions to one."""

    def __init__(self, words: int, width: int, classes: int) -> None:
        super().__init__()
        self.words = nn.Embedding(words, width, padding_idx=PAD)
        self.region = nn.Conv1d(width, width, 3, padding=1)
        self.blocks = nn.ModuleList(
            nn.Sequential(*(layer for _ in range(2) for layer in (nn.ReLU(), nn.Conv1d(width, width, 3, padding=1))))
            for _ in range(LENGTH.bit_length())
        )
        self.dropout = nn.Dropout(0.3)
        self.head = nn.Linear(width, classes)

    def features(self, rows: Tensor) -> Tensor:
        """The input of the fully connected layer."""
        state: Tensor = self.region(self.dropout(self.words(rows)).transpose(1, 2))
        for depth, block in enumerate(self.blocks):
            state = max_pool1d(state, 3, 2, padding=1) if depth else state
            state = state + block(state)
        return state[:, :, 0]

    def forward(self, rows: Tensor) -> Tensor:
        logits: Tensor = self.head(self.dropout(self.features(rows)))
        return logits


class Forest(nn.Module):
    """Decision trees as plain arrays with one row a node. A leaf's two children are the leaf itself."""

    roots: Tensor
    feature: Tensor
    threshold: Tensor
    children_of: Tensor
    chances: Tensor

    def __init__(self, roots: Tensor, feature: Tensor, threshold: Tensor, children_of: Tensor, chances: Tensor) -> None:
        super().__init__()
        arrays = {"roots": roots, "feature": feature, "threshold": threshold, "children_of": children_of}
        for name, array in (arrays | {"chances": chances}).items():
            self.register_buffer(name, array)

    def forward(self, features: Tensor) -> Tensor:
        """Each row's chance of each class: the mean over the leaves that it falls into."""
        nodes = self.roots.expand(len(features), -1)
        while True:
            right = features.gather(1, self.feature[nodes]) > self.threshold[nodes]
            below = self.children_of[nodes, right.long()]
            if torch.equal(below, nodes):
                return self.chances[nodes].mean(1)
            nodes = below


class Classifier(nn.Module):
    def __init__(self, network: Dpcnn, forest: Forest) -> None:
        super().__init__()
        self.network = network
        self.forest = forest

    def forward(self, rows: Tensor) -> Tensor:
        """Each padded sentence's chance of each class."""
        return torch.cat([self.forest(self.network.features(batch)) for batch in rows.split(_BATCH)])


def opinion_scores(chances: Tensor) -> list[float]:
    """OPscore, from −1 for a sure dispute to 1 for sure support."""
    return (2 * (0.5 - chances[:, OPINIONS.index("negative")])).tolist()
