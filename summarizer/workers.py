"""Summarize many threads on all cores. Half of the work is Python, so it takes processes, each with its own model.

A GPU is left to one process, since each would open a context of its own there.
"""

import os
import signal
import threading
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor
from functools import cache
from itertools import chain, islice
from multiprocessing import get_context, parent_process

from summarizer.engine import Summarizer, batches
from summarizer.errors import ModelError
from summarizer.summary import Device, Request, Summary

_MOST_WORKERS = 8  # By default. Each takes about 0.6 GB.
_BATCH_COMMENTS = 150
_BATCHES_PER_WORKER = 3  # Fewer do not pay for loading a model.

_summarizer = cache(Summarizer)


def summarize_all(
    requests: Iterable[Request], device: Device, encoder: str | None, workers: int | None = None
) -> Iterator[Summary]:
    """The same summaries as `Summarizer.summarize` gives, in the same order. A small job stays in this process."""
    waiting = batches(requests, _BATCH_COMMENTS)
    first = list(islice(waiting, (workers or min(_MOST_WORKERS, os.cpu_count() or 1)) * _BATCHES_PER_WORKER))
    workers = len(first) // _BATCHES_PER_WORKER
    if workers > 1 and device != "cpu" and not _takes_gpu(chain.from_iterable(first), device):
        device = "cpu"
    if workers < 2 or device != "cpu":
        yield from Summarizer(device, encoder).summarize(chain.from_iterable(chain(first, waiting)))
        return
    pool = ProcessPoolExecutor(workers, get_context("spawn"), initializer=_prepare)
    running: deque[Future[list[Summary]]] = deque()
    try:
        for batch in chain(first, waiting):
            running.append(pool.submit(_summarize, batch, encoder))
            if len(running) > 4 * workers:
                yield from running.popleft().result()
        for future in running:
            yield from future.result()
    except BrokenExecutor as error:
        raise ModelError("A worker process died, most likely for lack of memory. Try --workers 1.") from error
    finally:
        pool.shutdown(cancel_futures=True)


def _takes_gpu(requests: Iterable[Request], device: Device) -> bool:
    methods = {request.method for request in requests}
    if methods == {"holirank"}:
        return False
    from summarizer.devices import CPU, encoder_device, resolve

    return (encoder_device if "brief" in methods else resolve)(device) != CPU


def _prepare() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to answer.
    os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", TOKENIZERS_PARALLELISM="false")
    threading.Thread(target=_follow_parent, daemon=True).start()


def _follow_parent() -> None:
    """A parent that is killed cannot shut its pool down."""
    if parent := parent_process():
        parent.join()
        os._exit(1)


def _summarize(batch: list[Request], encoder: str | None) -> list[Summary]:
    return list(_summarizer("cpu", encoder).summarize(batch))
