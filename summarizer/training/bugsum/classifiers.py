"""Train a DPCNN, and then a random forest on its features (section 3.2.2)."""

from collections.abc import Sequence
from math import ceil

import numpy as np
import torch
from rich.progress import Progress
from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import Pipeline, make_pipeline
from torch import Tensor

from summarizer.bugsum.classifier import Classifier, Dpcnn, Forest, pad
from summarizer.bugsum.lexicon import Lexicon
from summarizer.training.bugsum.corpora import Example

_BATCH = 64
_EPOCHS = 6
_RATE = 0.01


def fit_classifier(
    examples: Sequence[Example], lexicon: Lexicon, words: Tensor, *, seed: int, progress: Progress
) -> Classifier:
    """Both halves, on the device of `words`, which the DPCNN's word vectors start from."""
    rows = pad([lexicon.rows(example.stems) for example in examples]).to(words.device)
    labels = torch.tensor([example.label for example in examples], device=words.device)
    # Rounded as it will be stored, so that the forest learns the very features that it will be given.
    network = _fit_network(rows, labels, words, seed, progress).half().float()
    forest = _forest(seed).fit(network.features(rows).cpu().numpy(), labels.cpu().numpy())
    return Classifier(network, export(forest)).to(words.device)


def fit_plain_forest(examples: Sequence[Example], seed: int) -> Pipeline:
    """The paper's comparison: the same forest on a bag of stems, with no DPCNN."""
    pipeline = make_pipeline(CountVectorizer(analyzer=list), _forest(seed))
    return pipeline.fit([example.stems for example in examples], [example.label for example in examples])


def _forest(seed: int) -> RandomForestClassifier:
    return RandomForestClassifier(n_estimators=10, min_samples_split=5, random_state=seed)


def _fit_network(rows: Tensor, labels: Tensor, words: Tensor, seed: int, progress: Progress) -> Dpcnn:
    torch.manual_seed(seed)
    network = Dpcnn(len(words), words.shape[1], int(labels.max()) + 1).to(words.device)
    network.words.weight.data.copy_(words)
    optimizer = torch.optim.Adam(network.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _RATE, _EPOCHS * ceil(len(rows) / _BATCH))
    for _ in progress.track(range(_EPOCHS), description="DPCNN"):
        for batch in torch.randperm(len(rows)).split(_BATCH):
            optimizer.zero_grad()
            torch.nn.functional.cross_entropy(network(rows[batch]), labels[batch]).backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1)
            optimizer.step()
            schedule.step()
    return network.eval().requires_grad_(False)


def export(forest: RandomForestClassifier) -> Forest:
    """The fitted trees as arrays, which give the same chances without scikit-learn."""
    trees = [estimator.tree_ for estimator in forest.estimators_]
    roots = np.cumsum([0, *(tree.node_count for tree in trees[:-1])])
    children = []
    for root, tree in zip(roots, trees, strict=True):
        pair = np.stack([tree.children_left, tree.children_right], axis=1)
        children.append(root + np.where(pair < 0, np.arange(tree.node_count)[:, None], pair))
    return Forest(
        torch.tensor(roots),
        torch.tensor(np.concatenate([tree.feature.clip(min=0) for tree in trees])),
        torch.tensor(np.concatenate([tree.threshold for tree in trees])).float(),
        torch.tensor(np.concatenate(children)),
        torch.tensor(np.concatenate([tree.value[:, 0] for tree in trees])).float(),
    )
