"""Where the models run, and in what precision."""

import logging

import torch
from torch.backends.cpu import get_cpu_capability

from summarizer.errors import ModelError
from summarizer.failures import cause_of
from summarizer.summary import Device

log = logging.getLogger(__name__)

CPU = torch.device("cpu")


def resolve(device: Device) -> torch.device:
    """`auto` takes CUDA where it works. Raises `ModelError` if `cuda` is asked for and does not."""
    if device != "cpu" and torch.cuda.is_available():
        return _if_it_works(torch.device("cuda"), required=device == "cuda")
    if device == "cuda":
        raise ModelError(
            'The device is "cuda", but PyTorch finds no GPU. Use "auto" or "cpu", or a CUDA build of torch.'
        )
    return CPU


def encoder_device(device: Device) -> torch.device:
    """The same, but `auto` also takes Apple's GPU: the text encoder needs only the commonest operations."""
    if device == "auto" and torch.backends.mps.is_available():
        return _if_it_works(torch.device("mps"), required=False)
    return resolve(device)


def _if_it_works(gpu: torch.device, *, required: bool) -> torch.device:
    """A card is listed even if it is full or taken, or if this torch has no kernels for it."""
    try:
        square = torch.ones(8, 8, device=gpu, dtype=quick_precision(gpu))
        (square @ square).cpu()
    except Exception as error:  # The driver, the allocator and torch's lazy start share no error type.
        fault = f"PyTorch cannot use the GPU: {cause_of(error)}."
        if required:
            raise ModelError(f'{fault} Use device "cpu", or a build of torch that fits the card.') from error
        log.warning(f"{fault} The CPU is used instead.")
        return CPU
    return gpu


def quick_precision(device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it; elsewhere it would be emulated, and slower than float32."""
    if device.type != "cpu":
        return torch.float16
    has_it = get_cpu_capability() == "AVX512" and torch.cpu.get_capabilities().get("avx512_bf16")
    return torch.bfloat16 if has_it else torch.float32
