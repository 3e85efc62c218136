"""Choosing a device, and running out of memory. The GPUs are stand-ins, so that these tests run without one."""

from unittest.mock import Mock

import pytest
import torch

from summarizer import devices, workers
from summarizer.batching import batched
from summarizer.engine import Summarizer
from summarizer.errors import ModelError
from summarizer.failures import enough_memory
from summarizer.readers.builtin import reader
from summarizer.summary import Request
from tests.summarizer.threads import EXAMPLES

NO_KERNEL = "CUDA error: no kernel image is available for execution on the device"


@pytest.fixture
def gpu(monkeypatch):
    """Lists a GPU of the given kind, on which making a tensor raises `fault` or else gives one on the CPU."""
    ones = torch.ones

    def plug_in(kind, fault=None):
        def ones_there(*shape, device=None, **options):
            if fault and device is not None and device.type == kind:
                raise fault
            return ones(*shape, **options)

        monkeypatch.setattr(torch.cuda, "is_available", lambda: kind == "cuda")
        monkeypatch.setattr(torch.backends.mps, "is_available", lambda: kind == "mps")
        monkeypatch.setattr(torch, "ones", ones_there)

    return plug_in


@pytest.mark.parametrize(("kind", "whole_models"), [("cuda", "cuda"), ("mps", "cpu")])
def test_auto_takes_a_gpu_that_works(gpu, kind, whole_models):
    gpu(kind)
    assert (devices.encoder_device("auto").type, devices.resolve("auto").type) == (kind, whole_models)
    assert devices.encoder_device("cpu").type == "cpu"


@pytest.mark.parametrize("kind", ["cuda", "mps"])
def test_auto_leaves_a_gpu_that_fails_for_the_cpu_and_says_so(gpu, summarizer, caplog, kind):
    gpu(kind, RuntimeError(f"{NO_KERNEL}\nCompile with `TORCH_USE_CUDA_DSA`."))
    requests = [Request(EXAMPLES[0])]
    assert list(Summarizer("auto").summarize(requests)) == list(summarizer.summarize(requests))
    assert caplog.messages == [f"PyTorch cannot use the GPU: {NO_KERNEL}. The CPU is used instead."]


def test_a_gpu_that_was_asked_for_and_fails_is_an_error_with_no_word_of_downloading(gpu):
    gpu("cuda", RuntimeError(NO_KERNEL))
    with pytest.raises(ModelError, match=r"no kernel image.*fits the card\.$"):
        Summarizer("cuda").load()


@pytest.mark.parametrize("kind", ["cuda", "mps"])
def test_a_large_job_on_a_gpu_stays_in_one_process(gpu, monkeypatch, kind):
    gpu(kind)
    monkeypatch.delattr(workers, "ProcessPoolExecutor")
    monkeypatch.setattr(Summarizer, "summarize", lambda self, requests: ((self, each) for each in requests))
    requests = [Request(thread) for thread in EXAMPLES * 30]
    engines, served = zip(*workers.summarize_all(requests, "auto", None, workers=4), strict=True)
    assert (len(set(engines)), list(served)) == (1, requests)


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (torch.OutOfMemoryError("CUDA out of memory."), "The GPU has too little free memory to load the model"),
        (RuntimeError("The file is damaged."), "Cannot load the model of the brief method: The file is damaged.$"),
    ],
)
def test_only_a_missing_encoder_gets_the_advice_about_downloading(monkeypatch, fault, message):
    monkeypatch.setattr(reader, "Vectors", Mock(side_effect=fault))
    with pytest.raises(ModelError, match=message):
        Summarizer("cpu").load()


def test_a_folder_without_the_encoder_is_named(tmp_path):
    with pytest.raises(ModelError, match=f"text encoder: .*The folder {tmp_path} must hold"):
        Summarizer("cpu", str(tmp_path)).load()


@pytest.mark.parametrize("allocate", [lambda *_: torch.empty(2**60, dtype=torch.uint8), lambda *_: bytearray(2**60)])
def test_a_failed_allocation_is_one_clear_line(summarizer, monkeypatch, allocate):
    monkeypatch.setattr(reader, "build_graph", allocate)
    size = len(EXAMPLES[0].comments)
    with pytest.raises(ModelError, match=f"^There is too little memory to summarize {size} comments"):
        list(summarizer.summarize([Request(EXAMPLES[0])]))


@pytest.mark.parametrize(
    ("fault", "raised", "words"),
    [
        (torch.OutOfMemoryError("CUDA out of memory. Tried to allocate 2 GiB"), ModelError, "The GPU has too little"),
        (RuntimeError("MPS backend out of memory (MPS allocated: 9 GiB)"), ModelError, "The GPU has too little"),
        (RuntimeError("shapes cannot be multiplied"), RuntimeError, "shapes"),
    ],
)
def test_a_full_gpu_is_told_from_other_faults(fault, raised, words):
    with pytest.raises(raised, match=words), enough_memory("go on"):
        raise fault


def test_a_batch_ends_with_the_item_that_fills_it():
    assert list(batched([1, 2, 5, 0, 1], 3, int)) == [[1, 2], [5], [0, 1]]
    assert list(batched([], 3, int)) == []
