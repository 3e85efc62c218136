"""Train the Bi-GRU auto-encoder (section 3.3) to rebuild each sentence's word vectors from its sentence vector."""

import random
from collections.abc import Sequence

import torch
from rich.progress import Progress
from torch import Tensor, nn

from summarizer.bugsum.encoder import SentenceEncoder, equal_lengths
from summarizer.devices import quick_precision

_BATCH = 256
_RATE = 0.002


class _Decoder(nn.Module):
    """Starts from the sentence vector, and predicts each word from those before it."""

    def __init__(self, width: int, dimensions: int) -> None:
        super().__init__()
        self.gru = nn.GRU(width, dimensions, batch_first=True)
        self.word = nn.Linear(dimensions, width)

    def forward(self, sentence: Tensor, words: Tensor) -> Tensor:
        before = nn.functional.pad(words[:, :-1], (0, 0, 1, 0))
        rebuilt: Tensor = self.word(self.gru(before, sentence[None].contiguous())[0])
        return rebuilt


def fit_encoder(
    sentences: Sequence[Sequence[int]], words: Tensor, dimensions: int, *, epochs: int, seed: int, progress: Progress
) -> tuple[SentenceEncoder, float]:
    """The trained encoder, on the device of `words`, and the MSE over the last tenth of its training."""
    torch.manual_seed(seed)
    device = words.device
    encoder = SentenceEncoder(words, dimensions).to(device)
    decoder = _Decoder(words.shape[1], encoder.dimensions).to(device)
    weights = [*encoder.gru.parameters(), *decoder.parameters()]
    batches = _batches(sentences, epochs, random.Random(seed))
    optimizer = torch.optim.Adam(weights, _RATE, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimizer, 1, 0.05, len(batches))
    losses = []
    for batch in progress.track(batches, description="Auto-encoder"):
        rows = torch.tensor([sentences[at] for at in batch], device=device)
        with torch.autocast(device.type, torch.bfloat16, enabled=quick_precision(device) == torch.bfloat16):
            rebuilt = decoder(encoder(rows), encoder.words(rows))
        loss = nn.functional.mse_loss(rebuilt.float(), encoder.words(rows))
        optimizer.zero_grad()
        loss.backward()
        nn.utils.clip_grad_norm_(weights, 1)
        optimizer.step()
        schedule.step()
        losses.append(loss.item())
    last = losses[len(losses) * 9 // 10 :]
    return encoder.eval().requires_grad_(False), sum(last) / len(last)


def _batches(sentences: Sequence[Sequence[int]], epochs: int, chance: random.Random) -> list[list[int]]:
    batches = []
    for _ in range(epochs):
        epoch = list(equal_lengths(sentences, chance.sample(range(len(sentences)), len(sentences)), _BATCH))
        batches += chance.sample(epoch, len(epoch))
    return batches
