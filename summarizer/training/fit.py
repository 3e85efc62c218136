"""The training loop of the built-in reader, in which the encoder and the network learn together."""

import hashlib
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice
from pathlib import Path
from typing import NamedTuple

import torch
from rich.progress import Progress
from torch import Tensor, nn

from summarizer.devices import quick_precision
from summarizer.readers.builtin.encoder import Encoder, Tokens
from summarizer.readers.builtin.inputs import Inputs, joined
from summarizer.readers.builtin.network import Logits, Network
from summarizer.readers.builtin.vectors import batches
from summarizer.training.targets import losses

_MASK = 103  # BERT's [MASK]
_SAVE_EVERY = 100


class Example(NamedTuple):
    tokens: list[Tokens]
    inputs: Inputs
    targets: Logits
    judged: Logits
    """The same with a judge's verdicts."""


@dataclass(frozen=True)
class Recipe:
    depth: int = 3
    epochs: float = 5
    threads_per_step: int = 4
    network_rate: float = 1.5e-3
    encoder_rate: float = 3e-4
    frozen: float = 0.06
    """The share of the steps for which the encoder waits, since the network's first gradients are noise."""
    unjudged: float = 0.6
    """The share of the steps for which the verdicts wait. They are few, and would be learned by heart."""
    sampled: float = 0.3
    """At most about this share of the texts teaches the encoder in a step, which halves the time."""
    dropout: float = 0.1
    masked: float = 0.05
    """The share of tokens hidden. It stands in for the encoder's dropout, which is slow on a CPU."""


class Trainer:
    def __init__(self, recipe: Recipe, folder: str | None, device: torch.device, seed: int) -> None:
        torch.manual_seed(seed)
        self._recipe, self._device, self._seed = recipe, device, seed
        self.encoder, self.network = Encoder(recipe.depth, folder).to(device), Network(recipe.dropout).to(device)
        self._trained = nn.ModuleList([self.network, self.encoder.layers])
        groups = [
            {"params": list(self.network.parameters()), "weight_decay": 0.05},
            {"params": list(self.encoder.layers.parameters()), "weight_decay": 0.01},
        ]
        self._optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def fit(self, threads: Sequence[Sequence[Example]], checkpoint: Path, progress: Progress) -> None:
        """A thread's examples share most of their text, so they go into one step. Resumes from `checkpoint`."""
        size = self._recipe.threads_per_step
        steps = max(1, int(self._recipe.epochs * len(threads) / size))
        sizes = [[len(example.tokens) for example in thread] for thread in threads]
        run = hashlib.sha256(repr((self._recipe, self._seed, sizes)).encode()).hexdigest()
        done = self._resume(checkpoint, run)
        stream = islice(self._shuffled(threads), done * size, None)
        for step in progress.track(range(done, steps), description="Learning"):
            self._step([example for thread in islice(stream, size) for example in thread], step, steps)
            if (step + 1) % _SAVE_EVERY == 0:
                state = {"models": self._trained.state_dict(), "optimizer": self._optimizer.state_dict()}
                torch.save(
                    state | {"run": run, "done": step + 1}, partial := checkpoint.with_name(f"{checkpoint.name}.part")
                )
                partial.replace(checkpoint)

    def _resume(self, checkpoint: Path, run: str) -> int:
        """The steps that are done. A checkpoint of other data or settings is passed over."""
        if not checkpoint.exists() or (state := torch.load(checkpoint, self._device))["run"] != run:
            return 0
        self._trained.load_state_dict(state["models"])
        self._optimizer.load_state_dict(state["optimizer"])
        return int(state["done"])

    def _shuffled(self, threads: Sequence[Sequence[Example]]) -> Iterator[Sequence[Example]]:
        for epoch in count():
            yield from random.Random(f"{self._seed} {epoch}").sample(threads, len(threads))

    def _step(self, examples: list[Example], step: int, steps: int) -> None:
        recipe, chance = self._recipe, random.Random(f"{self._seed} step {step}")
        torch.manual_seed(chance.getrandbits(32))
        share, (network, encoder) = (step + 0.5) / steps, self._optimizer.param_groups
        network["lr"] = recipe.network_rate * min(share / 0.02, 1 - share)
        encoder["lr"] = recipe.encoder_rate * max(0, min((share - recipe.frozen) / 0.05, 1 - share))
        units = [text for example in examples for text in example.tokens[:-1]]
        texts = [*units, *(example.tokens[-1] for example in examples)]
        row_of = {text: row for row, text in enumerate(sorted(set(texts), key=lambda text: (len(text), text)))}
        draw, masked = chance.random, recipe.masked
        noisy = [(text[0], *(_MASK if draw() < masked else token for token in text[1:])) for text in row_of]
        with torch.no_grad():
            encoded = torch.cat(list(self._encode(noisy)))
        vectors = encoded.requires_grad_()[[row_of[text] for text in texts]]
        inputs = joined([example.inputs for example in examples], self._device)
        tables = zip(*(one.targets if share < recipe.unjudged else one.judged for one in examples), strict=True)
        targets = Logits(*(torch.cat(table).to(self._device) for table in tables))
        parts = losses(self.network(vectors[: len(units)], vectors[len(units) :], inputs), targets, inputs)
        (torch.stack(list(parts.values())).sum() / (100 * recipe.threads_per_step)).backward()
        if encoder["lr"] and encoded.grad is not None:
            self._teach_encoder(noisy, encoded.grad)
        for group in (network, encoder):
            torch.nn.utils.clip_grad_norm_(group["params"], 1.0, foreach=True)
        self._optimizer.step()
        self._optimizer.zero_grad()

    def _teach_encoder(self, texts: list[Tokens], gradients: Tensor) -> None:
        """Few texts have much of a gradient. So only a sample, drawn and weighted by its size, is run backwards."""
        sizes = gradients.norm(dim=1)
        chances = (self._recipe.sampled * sizes / sizes.mean().clamp_min(1e-12)).clamp(1e-6, 1)
        drawn, done = torch.bernoulli(chances).nonzero()[:, 0], 0
        for vectors in self._encode([texts[at] for at in drawn.tolist()]):
            rows = drawn[done : (done := done + len(vectors))]
            vectors.backward(gradients[rows] / chances[rows, None])

    def _encode(self, texts: list[Tokens]) -> Iterator[Tensor]:
        for batch in batches(texts, self._device):
            # bfloat16 has the range of float32, so the loss needs no scaling.
            with torch.autocast(self._device.type, torch.bfloat16, quick_precision(self._device) != torch.float32):
                vectors = self.encoder(batch)
            yield vectors
