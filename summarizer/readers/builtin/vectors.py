"""Run the encoder in large batches, and never twice on one text."""

from collections import OrderedDict
from collections.abc import Iterator, Sequence

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from summarizer.batching import batched
from summarizer.devices import quick_precision
from summarizer.failures import is_out_of_memory
from summarizer.readers.builtin.encoder import WIDTH, Encoder, Tokens

_REMEMBERED = 30_000  # About 60 MB: the units of some 250 long threads.
_BATCH_TOKENS = {"cpu": 2048, "cuda": 131_072, "mps": 16_384}  # On a CPU, a batch should stay in the cache.


def batches(texts: list[Tokens], device: torch.device) -> Iterator[list[Tokens]]:
    return batched(texts, _BATCH_TOKENS[device.type], len)


class Vectors:
    """An encoder on its device, with a bounded memory of its latest results."""

    def __init__(self, encoder: Encoder, device: torch.device) -> None:
        # The weights are rounded alike for every precision, so that machines and devices agree on more lines.
        self._encoder = encoder.bfloat16().to(device, quick_precision(device))
        self._device = device
        self._known: OrderedDict[Tokens, NDArray[np.float32]] = OrderedDict()

    def of(self, threads: Sequence[Sequence[Tokens]]) -> list[Tensor]:
        """For each thread, a matrix on the CPU with one row for each of its texts."""
        wanted = dict.fromkeys(text for texts in threads for text in texts)
        for batch in batches(sorted((text for text in wanted if text not in self._known), key=len), self._device):
            self._known.update(zip(batch, map(np.copy, self._encode(batch).numpy()), strict=True))
        found = [np.array([self._known[text] for text in texts], np.float32).reshape(-1, WIDTH) for texts in threads]
        for text in wanted:
            self._known.move_to_end(text)
        while len(self._known) > _REMEMBERED:
            self._known.popitem(last=False)
        return [torch.from_numpy(rows) for rows in found]

    def _encode(self, texts: list[Tokens]) -> Tensor:
        try:
            with torch.inference_mode():
                vectors: Tensor = self._encoder(texts)
            return vectors.cpu()
        except RuntimeError as error:
            if len(texts) == 1 or not is_out_of_memory(error):
                raise
        half = len(texts) // 2
        return torch.cat([self._encode(texts[:half]), self._encode(texts[half:])])
