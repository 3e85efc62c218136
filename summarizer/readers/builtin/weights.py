"""The trained parts of the built-in reader, as one safetensors file."""

import json
from pathlib import Path

import safetensors.torch
import torch
from torch import nn

from summarizer.errors import ModelError
from summarizer.readers.builtin.encoder import Encoder
from summarizer.readers.builtin.evidence import LineEvidence, MarkEvidence
from summarizer.readers.builtin.features import PAIR_FEATURES, POST_FEATURES, SIDE_FEATURES, UNIT_FEATURES
from summarizer.readers.builtin.network import Network
from summarizer.readers.builtin.verifier import Verifier

SHIPPED = Path(__file__).parents[2] / "weights" / "brief.safetensors"

_FEATURES = json.dumps(
    {"post": POST_FEATURES, "unit": UNIT_FEATURES, "pair": PAIR_FEATURES, "side": SIDE_FEATURES}
    | {"line": LineEvidence._fields, "mark": MarkEvidence._fields}
)


def _trained(encoder: Encoder, network: Network) -> nn.Module:
    return nn.ModuleDict({"layers": encoder.layers, "network": network})


def save(encoder: Encoder, network: Network, verifier: Verifier, path: Path) -> None:
    state = {name: value.half().cpu() for name, value in _trained(encoder, network).state_dict().items()}
    state |= {f"verifier.{name}": torch.tensor(table) for name, table in verifier._asdict().items()}
    path.write_bytes(safetensors.torch.save(state, {"features": _FEATURES}))


def restore(path: Path, folder: str | None) -> tuple[Encoder, Network, Verifier]:
    """The models, ready to use. `folder` holds the base encoder; None means the Hugging Face hub."""
    with safetensors.safe_open(path, "pt") as file:
        if (file.metadata() or {}).get("features") != _FEATURES:
            raise ModelError(f"{path} was trained on other features than this release's. Run `bugbrief train` again.")
    state = safetensors.torch.load_file(path)
    verifier = Verifier(*(state.pop(f"verifier.{name}").numpy() for name in Verifier._fields))
    encoder = Encoder(len({name.split(".")[1] for name in state if name.startswith("layers.")}), folder)
    with torch.device("meta"):
        network = Network()
    _trained(encoder, network).load_state_dict({name: value.float() for name, value in state.items()}, assign=True)
    return encoder.eval().requires_grad_(False), network.eval().requires_grad_(False), verifier
