"""`bugbrief train`: rebuild the shipped weights."""

from pathlib import Path
from typing import Annotated, Literal

import typer

import summarizer
from bot.cli.extras import train_extra
from summarizer.errors import InputError
from summarizer.summary import Device

Trainable = Literal["brief", "bugsum"]


def train(
    data: Annotated[Path, typer.Argument(metavar="DIR", help="The data folder, with threads/ and corpora/ in it.")],
    method: Annotated[Trainable, typer.Option(help="Whose weights to rebuild.")] = "brief",
    out: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where to write them.", show_default="the package's own weights")
    ] = Path(summarizer.__file__).parent / "weights",
    seed: Annotated[int, typer.Option(help="The same seed gives the same weights.")] = 0,
    device: Annotated[Device, typer.Option(help="Where the model learns.")] = "auto",
    without: Annotated[
        str | None, typer.Option(metavar="PROJECT", help="Leave one project's threads out, to test on them (brief).")
    ] = None,
    dimensions: Annotated[
        int, typer.Option(min=2, metavar="N", help="The size of a sentence vector; 1200 is the paper's (bugsum).")
    ] = 1200,
) -> None:
    """Rebuild a method's weights from a data folder."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"Cannot write to the folder {out}: {error.strerror}.") from error
    if method == "brief":
        with train_extra():
            from summarizer.training import brief

        brief.train(data, out, seed=seed, device=device, without=without)
    else:
        with train_extra():
            from summarizer.training.bugsum import pipeline

        pipeline.train(data, out, seed=seed, device=device, sizes=pipeline.Sizes(dimensions))
    print(f"Wrote the weights of {method} to {out}")
