"""`brief` from end to end."""

from collections.abc import Sequence
from pathlib import Path

import torch

from summarizer.brief.explain import explain
from summarizer.brief.graph import build_graph
from summarizer.brief.ranking import top_share
from summarizer.brief.reading import Reading, read
from summarizer.brief.selection import select
from summarizer.brief.tuning import Tuning
from summarizer.brief.weights import SHIPPED, restore
from summarizer.devices import resolve
from summarizer.encoder import load_tokenizer
from summarizer.summary import Device, Request, Summary
from summarizer.thread import Thread
from summarizer.vectors import Vectors


class Brief:
    def __init__(self, device: Device, folder: str | None, weights: Path = SHIPPED) -> None:
        where = resolve(device)
        encoder, self._network = restore(weights, folder)
        self._tokenizer = load_tokenizer(folder)
        self._vectors = Vectors(encoder, where)

    def read(self, threads: Sequence[Thread]) -> list[Reading | None]:
        """What the network makes of each thread. None for a thread with no text of its own."""
        graphs = [build_graph(thread, self._tokenizer) for thread in threads]
        matrices = self._vectors.of([graph.tokens for graph in graphs])
        with torch.inference_mode():
            return [
                read(graph, self._network(vectors, graph.inputs)) if graph.units else None
                for graph, vectors in zip(graphs, matrices, strict=True)
            ]

    def summarize(self, requests: Sequence[Request]) -> list[Summary]:
        return [
            _summary(reading, request)
            for request, reading in zip(requests, self.read([request.thread for request in requests]), strict=True)
        ]


def _summary(reading: Reading | None, request: Request) -> Summary:
    if reading is None:
        return Summary(id=request.thread.id, items=(), units=() if request.explain else None)
    summary = top_share(reading, request) if request.percent else select(reading, request, Tuning())
    return explain(summary, reading, request) if request.explain else summary


load = Brief
