"""Where the models run, and in what precision."""

import torch

from summarizer.errors import ModelError
from summarizer.summary import Device


def resolve(device: Device) -> torch.device:
    """`auto` takes CUDA where there is one. Raises `ModelError` if `cuda` is asked for and absent."""
    if device != "cpu" and torch.cuda.is_available():
        return torch.device("cuda")
    if device == "cuda":
        raise ModelError(
            'The device is "cuda", but PyTorch finds no GPU. Use "auto" or "cpu", or a CUDA build of torch.'
        )
    return torch.device("cpu")


def quick_precision(device: torch.device) -> torch.dtype:
    """Half precision where the hardware has it; elsewhere it would be emulated, and slower than float32."""
    if device.type == "cuda":
        return torch.float16
    return torch.bfloat16 if torch.cpu.get_capabilities().get("avx512_bf16") else torch.float32
