"""The trained parts of `bugsum`, as one safetensors file."""

import json
from dataclasses import dataclass
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file, save
from torch import Tensor, nn

from summarizer.bugsum.classifier import Classifier, Dpcnn, Forest
from summarizer.bugsum.encoder import SentenceEncoder
from summarizer.bugsum.lexicon import Lexicon
from summarizer.errors import ModelError

SHIPPED = Path(__file__).parents[1] / "weights" / "bugsum.safetensors"


@dataclass(frozen=True)
class Parts:
    lexicon: Lexicon
    encoder: SentenceEncoder
    opinions: Classifier
    types: Classifier

    def modules(self) -> nn.Module:
        return nn.ModuleDict({"encoder": self.encoder, "opinions": self.opinions, "types": self.types})


def store(parts: Parts, path: Path) -> None:
    """Write the networks in half precision, and the forests as they are."""
    state = {
        name: (value if ".forest." in name else value.half()).cpu().contiguous()
        for name, value in parts.modules().state_dict().items()
    }
    lexicon = json.dumps({"spread": parts.lexicon.spread, "reports": parts.lexicon.reports}, separators=(",", ":"))
    path.write_bytes(save(state, {"lexicon": lexicon}))


def restore(path: Path, device: torch.device) -> Parts:
    """The parts, ready to use on `device`. Their sizes are read from the file."""
    try:
        with safe_open(path, "pt") as file:
            lexicon = Lexicon(**json.loads(file.metadata()["lexicon"]))
    except (OSError, SafetensorError) as error:
        raise ModelError(f"Cannot read the weights of bugsum, {path}: {error}. Install bugbrief again.") from error
    state = {name: value.float() if value.is_floating_point() else value for name, value in load_file(path).items()}
    encoder = SentenceEncoder(state["encoder.words.weight"], 2 * state["encoder.gru.weight_hh_l0"].shape[1])
    parts = Parts(lexicon, encoder, _classifier(state, "opinions"), _classifier(state, "types"))
    parts.modules().load_state_dict(state)
    parts.modules().to(device).eval().requires_grad_(False)
    return parts


def _classifier(state: dict[str, Tensor], name: str) -> Classifier:
    (words, width), classes = state[f"{name}.network.words.weight"].shape, len(state[f"{name}.network.head.bias"])
    trees = {key.rpartition(".")[2]: value for key, value in state.items() if key.startswith(f"{name}.forest.")}
    return Classifier(Dpcnn(words, width, classes), Forest(**trees))
