"""The built-in reader from end to end."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import torch

from summarizer.devices import resolve
from summarizer.readers.builtin.encoder import load_tokenizer
from summarizer.readers.builtin.graph import build_graph
from summarizer.readers.builtin.prediction import Prediction, predict
from summarizer.readers.builtin.statements import reading_of
from summarizer.readers.builtin.vectors import Vectors
from summarizer.readers.builtin.weights import SHIPPED, restore
from summarizer.readers.reading import Reading, blank
from summarizer.summary import Device, Request
from summarizer.text.discussion import Discussion
from summarizer.thread import Thread


class BuiltinReader:
    """`folder` holds the base encoder; None means the Hugging Face hub."""

    def __init__(self, device: Device, folder: str | None, weights: Path = SHIPPED) -> None:
        where = resolve(device)
        encoder, self._network = restore(weights, folder)
        self._tokenizer = load_tokenizer(folder)
        self._vectors = Vectors(encoder, where)

    def read(self, requests: Iterable[Request]) -> Iterator[Reading]:
        """The requests are encoded as one batch."""
        batch = list(requests)
        for request, prediction in zip(batch, self.predict([request.thread for request in batch]), strict=True):
            yield reading_of(prediction, request) if prediction else blank(Discussion(request.thread, []))

    def predict(self, threads: Sequence[Thread]) -> list[Prediction | None]:
        """What the network makes of each thread. None for a thread with no text of its own."""
        graphs = [build_graph(thread, self._tokenizer) for thread in threads]
        matrices = self._vectors.of([graph.tokens for graph in graphs])
        with torch.inference_mode():
            return [
                predict(graph, self._network(vectors, graph.inputs)) if graph.tokens else None
                for graph, vectors in zip(graphs, matrices, strict=True)
            ]
