"""The text encoder: the lower layers of a pretrained BERT, run on many short texts with almost no padding.

It does not use int8, for the reason in docs/speed.md.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby
from pathlib import Path

import numpy as np
import torch
from safetensors import safe_open
from tokenizers import CompiledTokenizer, Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from summarizer.errors import ModelError
from summarizer.failures import cause_of, is_out_of_memory

BASE = "sentence-transformers/all-MiniLM-L6-v2"
BASE_REVISION = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
WIDTH = 384
HEADS = 12
MAX_TOKENS = 64

Tokens = tuple[int, ...]

_STEP = 4  # A text is padded to a multiple of this, whatever else is in the batch, so its vector stays the same.
_ROWS = 128  # The matrix library compiles a kernel for each new shape, so batches come in few sizes.


def base_file(name: str, folder: str | None) -> Path:
    """A file of the base model, from the admin's folder or from the Hugging Face hub."""
    if folder is not None:
        return Path(folder) / name
    from huggingface_hub import hf_hub_download

    return Path(hf_hub_download(BASE, name, revision=BASE_REVISION))


@contextmanager
def _reading_base(folder: str | None) -> Iterator[None]:
    """Turns a failure to fetch or read the base model into a `ModelError` that names the fix."""
    try:
        yield
    except Exception as error:  # The hub, the tokenizer and safetensors share no error type.
        if is_out_of_memory(error):
            raise
        fix = (
            f"The folder {folder} must hold tokenizer.json and model.safetensors of all-MiniLM-L6-v2."
            if folder
            else "The first run downloads it from huggingface.co. Offline, set `encoder` to a copy of it."
        )
        raise ModelError(f"Cannot load the model's text encoder: {cause_of(error)}. {fix}") from error


def load_tokenizer(folder: str | None) -> CompiledTokenizer:
    with _reading_base(folder):
        return Tokenizer.from_file(base_file("tokenizer.json", folder)).compile()


class Attention(nn.Module):
    """The first half of a BERT layer, over a flat run of tokens in which texts of one length lie together."""

    def __init__(self) -> None:
        super().__init__()
        self.qkv = nn.Linear(WIDTH, 3 * WIDTH)
        self.mix = nn.Linear(WIDTH, WIDTH)
        self.mix_norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, states: Tensor, masks: list[Tensor]) -> Tensor:
        attended = []
        for group, mask in zip(self.qkv(states).split([mask.numel() for mask in masks]), masks, strict=True):
            # On texts this short, attention is quicker in float32, and several times so when training.
            query, key, value = group.float().view(*mask.shape, 3, HEADS, -1).permute(2, 0, 3, 1, 4)
            with torch.autocast(states.device.type, enabled=False):
                heads = functional.scaled_dot_product_attention(query, key, value, mask[:, None, None])
            attended.append(heads.to(states.dtype).transpose(1, 2).reshape(-1, WIDTH))
        out: Tensor = self.mix_norm(states + self.mix(torch.cat(attended)))
        return out


class Layer(Attention):
    """A whole BERT layer."""

    def __init__(self) -> None:
        super().__init__()
        self.up = nn.Linear(WIDTH, 4 * WIDTH)
        self.down = nn.Linear(4 * WIDTH, WIDTH)
        self.down_norm = nn.LayerNorm(WIDTH, eps=1e-12)

    def forward(self, states: Tensor, masks: list[Tensor]) -> Tensor:
        states = super().forward(states, masks)
        out: Tensor = self.down_norm(states + self.down(functional.gelu(self.up(states))))
        return out


class Encoder(nn.Module):
    """Token ids to one vector for each text. The embeddings are the base model's; only `layers` are ever trained."""

    words: Tensor
    places: Tensor

    def __init__(self, depth: int, folder: str | None = None) -> None:
        super().__init__()
        with torch.device("meta"):
            self.norm = nn.LayerNorm(WIDTH, eps=1e-12)
            # The last layer's second half would cost a fifth of the time, and adds nothing once the rest is tuned.
            self.layers = nn.ModuleList([*(Layer() for _ in range(depth - 1)), Attention()])
        with _reading_base(folder), safe_open(base_file("model.safetensors", folder), "pt") as base:
            read = base.get_tensor
            self.register_buffer("words", read("embeddings.word_embeddings.weight"))
            places = read("embeddings.position_embeddings.weight")[:MAX_TOKENS]
            self.register_buffer("places", places + read("embeddings.token_type_embeddings.weight")[0])
            state = {f"norm.{part}": read(f"embeddings.LayerNorm.{part}") for part in ("weight", "bias")}
            for key in self.layers.state_dict():
                layer, ours, part = key.split(".")
                pieces = [read(f"encoder.layer.{layer}.{theirs}.{part}") for theirs in _BERT_NAMES[ours]]
                state[f"layers.{key}"] = torch.cat(pieces)
            self.load_state_dict(state | {"words": self.words, "places": self.places}, assign=True)
        self.norm.requires_grad_(False)

    def forward(self, texts: Sequence[Tokens]) -> Tensor:
        """The mean of each text's last states, in float32 and in the order given."""
        order = sorted(range(len(texts)), key=lambda at: len(texts[at]))
        groups = []
        for length, members in groupby((texts[at] for at in order), key=lambda text: -(-len(text) // _STEP) * _STEP):
            groups.append(np.array([text + (0,) * (length - len(text)) for text in members]))
        filler = -sum(group.size for group in groups) % _ROWS or _ROWS
        groups.append(np.ones((filler // _STEP, _STEP), dtype=np.int64))
        ids = [torch.from_numpy(group).to(self.words.device) for group in groups]
        masks = [group > 0 for group in ids]
        embedded = torch.cat([(self.words[group] + self.places[: group.shape[1]]).flatten(0, 1) for group in ids])
        states = self.norm(embedded)
        if torch.is_autocast_enabled(states.device.type):
            states = states.to(torch.get_autocast_dtype(states.device.type))
        for layer in self.layers:
            states = layer(states, masks)
        means = [
            (group.view(*mask.shape, WIDTH) * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
            for group, mask in zip(states.float().split([mask.numel() for mask in masks]), masks, strict=True)
        ]
        return torch.cat(means)[torch.tensor(order, dtype=torch.long).argsort()]


_BERT_NAMES = {
    "qkv": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "up": ("intermediate.dense",),
    "down": ("output.dense",),
    "down_norm": ("output.LayerNorm",),
}
