"""`bugbrief evaluate`: score methods on the BugSum corpora."""

import json
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal, get_args

import typer

from bot.cli.extras import train_extra
from summarizer.summary import Device, Method

_USUAL = (*get_args(Method), "lead", "longest", "random", "centroid", "mmr", "lexrank", "quoted")
# Typer takes a list of choices only as an enum.
Scored = StrEnum("Scored", (*_USUAL, "ablations", "sweeps"))  # type: ignore[misc]


def evaluate(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder that holds SDS/, ADS/ and CDS/.")],
    method: Annotated[
        list[Scored] | None,
        typer.Option(help="What to score. May be repeated.", show_default="all but bugsum's ablations and sweeps"),
    ] = None,
    output: Annotated[Literal["text", "json"], typer.Option("--format", help="Tables, or one record a line.")] = "text",
    annotations: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Rastkar's annotation.xml, for pyramid and ROUGE on SDS."),
    ] = None,
    device: Annotated[Device, typer.Option(help="Where the models run.")] = "auto",
    encoder: Annotated[
        Path | None, typer.Option(metavar="FOLDER", help="A copy of the text encoder, to use instead of the hub's.")
    ] = None,
) -> None:
    """Score methods and baselines on the BugSum corpora."""
    from rich.console import Console

    with train_extra():
        from summarizer.evaluation.run import Evaluation
        from summarizer.evaluation.table import tables

    evaluation = Evaluation(folder, device, str(encoder) if encoder else None, annotations)
    rows = []
    for name in dict.fromkeys(method or _USUAL):
        with Console(stderr=True).status(f"Scoring {name}"):
            found = list(evaluation.rows(name))
        rows += found
        for row in found if output == "json" else ():
            print(json.dumps(asdict(row)))
    if output == "text":
        Console(highlight=False).print(*tables(rows), sep="\n")
