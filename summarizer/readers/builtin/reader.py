"""The built-in reader from end to end."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from pathlib import Path

import torch

from summarizer.batching import batched
from summarizer.devices import CPU, encoder_device
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.graph import Graph, build_graph
from summarizer.readers.builtin.inputs import end_to_end, joined
from summarizer.readers.builtin.prediction import Prediction, predictions
from summarizer.readers.builtin.statements import reading_of
from summarizer.readers.builtin.vectors import Vectors
from summarizer.readers.builtin.weights import SHIPPED, restore
from summarizer.readers.reading import Reading, blank
from summarizer.summary import Device, Request
from summarizer.text.discussion import Discussion
from summarizer.thread import Thread

# A CPU gains nothing from batches here, and without them a summary cannot depend on its neighbours.
_BATCH_UNITS = {"cpu": 1, "cuda": 16_384}

_Encoded = tuple[Graph, torch.Tensor]


class BuiltinReader:
    """`folder` holds the base encoder; None means the Hugging Face hub."""

    def __init__(self, device: Device, folder: str | None, weights: Path = SHIPPED) -> None:
        where = encoder_device(device)
        self._device = where if where.type == "cuda" else CPU
        """The network's."""
        encoder, network, self.verifier = restore(weights, folder)
        self._tokenizer = load_tokenizer(folder)
        self._vectors, self._network = Vectors(encoder, where), network.to(self._device)

    def read(self, requests: Iterable[Request]) -> Iterator[Reading]:
        """The requests are read as one batch."""
        batch = list(requests)
        for request, found in zip(batch, self.predict([request.thread for request in batch]), strict=True):
            yield reading_of(found, self.verifier, request) if found else blank(Discussion(request.thread, []))

    def predict(self, threads: Sequence[Thread]) -> list[Prediction | None]:
        """What the network makes of each thread. None for a thread with no text of its own."""
        graphs = [build_graph(thread, self._tokenizer) for thread in threads]
        read = [graph for graph in graphs if graph.discussion.units]
        encoded = zip(read, self._vectors.of([graph.tokens for graph in read]), strict=True)
        batches = batched(encoded, _BATCH_UNITS[self._device.type], lambda thread: len(thread[1]))
        found = chain.from_iterable(map(self._predict, batches))
        return [next(found) if graph.discussion.units else None for graph in graphs]

    def _predict(self, batch: list[_Encoded]) -> list[Prediction]:
        graphs, matrices = zip(*batch, strict=True)
        units = end_to_end([each[:-1] for each in matrices], self._device)
        titles = end_to_end([each[-1:] for each in matrices], self._device)
        inputs = joined([graph.inputs for graph in graphs], self._device)
        with torch.inference_mode():
            return list(predictions(graphs, self._network(units, titles, inputs)))
