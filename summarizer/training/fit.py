"""The training loop of `brief`: the network first learns on a frozen encoder, and then both learn together."""

import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import torch
from rich.progress import Progress
from torch import Tensor

from summarizer.devices import quick_precision
from summarizer.readers.builtin.encoder import Encoder, Tokens
from summarizer.readers.builtin.graph import Graph
from summarizer.readers.builtin.network import Network
from summarizer.training.targets import Targets, losses

Example = tuple[Graph, Targets]

_MASK = 103  # BERT's [MASK]


@dataclass(frozen=True)
class Recipe:
    depth: int = 3
    frozen_epochs: float = 2
    joint_epochs: float = 3
    threads_per_step: int = 4
    network_rate: float = 2e-3
    """Halved once the encoder learns too."""
    encoder_rate: float = 2.5e-4
    dropout: float = 0.1
    masked: float = 0.05
    """The share of tokens hidden while the encoder learns. It stands in for dropout, which is slow on a CPU."""


class Trainer:
    """The encoder runs on `device`. The network is small and runs one thread at a time, so it stays on the CPU."""

    def __init__(self, recipe: Recipe, folder: str | None, device: torch.device, seed: int, progress: Progress) -> None:
        torch.manual_seed(seed)
        self._recipe, self._device, self._progress = recipe, device, progress
        self._random = random.Random(seed)
        self.encoder = Encoder(recipe.depth, folder).to(device)
        self.network = Network(recipe.dropout)

    def fit(self, examples: Sequence[Example]) -> None:
        recipe = self._recipe
        with torch.no_grad():
            shown = self._progress.track(examples, description="Encoding")
            frozen = {graph.discussion.thread.id: self._encode(graph.tokens) for graph, _ in shown}
        network: dict[str, object] = {"params": list(self.network.parameters()), "weight_decay": 0.05}
        encoder = {"params": list(self.encoder.layers.parameters()), "weight_decay": 0.01, "lr": recipe.encoder_rate}
        self._run(
            "Network", examples, recipe.frozen_epochs, [dict(network)], lambda graph: frozen[graph.discussion.thread.id]
        )
        both = [network | {"lr": recipe.network_rate / 2}, encoder]
        self._run("Both", examples, recipe.joint_epochs, both, self._encode_masked)

    def _run(
        self,
        title: str,
        examples: Sequence[Example],
        epochs: float,
        groups: list[dict[str, object]],
        vectors: Callable[[Graph], Tensor],
    ) -> None:
        size = self._recipe.threads_per_step
        steps = max(1, int(epochs * len(examples) / size))
        optimizer = torch.optim.AdamW(groups, self._recipe.network_rate, betas=(0.9, 0.98), fused=True)
        schedule = torch.optim.lr_scheduler.LambdaLR(
            optimizer, lambda step: min(1, (step + 1) / (0.06 * steps), (steps - step) / (0.94 * steps))
        )
        stream = self._shuffled(examples)
        for _ in self._progress.track(range(steps), description=title):
            for graph, targets in islice(stream, size):
                parts = losses(self.network(vectors(graph), graph.inputs), targets, graph)
                (torch.stack(list(parts.values())).sum() / (100 * size)).backward()
            for group in optimizer.param_groups:
                torch.nn.utils.clip_grad_norm_(group["params"], 1.0, foreach=True)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()

    def _shuffled(self, examples: Sequence[Example]) -> Iterator[Example]:
        while True:
            yield from self._random.sample(examples, len(examples))

    def _encode(self, texts: Sequence[Tokens], masked: float = 0.0) -> Tensor:
        row_of = {text: row for row, text in enumerate(dict.fromkeys(texts))}
        chance = self._random.random
        noisy = [(text[0], *(_MASK if chance() < masked else token for token in text[1:])) for text in row_of]
        # bfloat16 has the range of float32, so the loss needs no scaling.
        with torch.autocast(self._device.type, torch.bfloat16, quick_precision(self._device) != torch.float32):
            vectors: Tensor = self.encoder(noisy)
        return vectors.cpu()[[row_of[text] for text in texts]]

    def _encode_masked(self, graph: Graph) -> Tensor:
        return self._encode(graph.tokens, self._recipe.masked)
