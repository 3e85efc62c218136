"""The trained parts of `brief`, as one safetensors file."""

from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from summarizer.brief.network import Network
from summarizer.encoder import Encoder

SHIPPED = Path(__file__).parents[1] / "weights" / "brief.safetensors"


def _trained(encoder: Encoder, network: Network) -> nn.Module:
    return nn.ModuleDict({"layers": encoder.layers, "network": network})


def save(encoder: Encoder, network: Network, path: Path) -> None:
    state = {name: value.half().cpu() for name, value in _trained(encoder, network).state_dict().items()}
    path.write_bytes(safetensors.torch.save(state))


def restore(path: Path, folder: str | None) -> tuple[Encoder, Network]:
    """The models, ready to use. `folder` holds the base encoder; None means the Hugging Face hub."""
    state = safetensors.torch.load_file(path)
    encoder = Encoder(len({name.split(".")[1] for name in state if name.startswith("layers.")}), folder)
    with torch.device("meta"):
        network = Network()
    _trained(encoder, network).load_state_dict({name: value.float() for name, value in state.items()}, assign=True)
    return encoder.eval().requires_grad_(False), network.eval().requires_grad_(False)
