"""The labelled sentences of the two classifiers."""

import csv
import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple
from zipfile import BadZipFile

from openpyxl import load_workbook

from summarizer.bugsum.classifier import OPINIONS, TYPES
from summarizer.bugsum.text import Stems, stem
from summarizer.errors import InputError

OPINION_DATA = Path("SOModelData", "SO-ModelTrainData.csv")
ARYA = Path("arya", "Corpus.xlsx")

_ARYA_TYPES = {"Bug Reproduction": "reproduction", "Solution Discussion": "solution"}


class Example(NamedTuple):
    stems: Stems
    label: int
    source: str = ""
    """The id of its thread, where the corpus tells it."""


def read_opinions(path: Path) -> list[Example]:
    """BugSum's opinion data, labelled as in `OPINIONS`. Over a quarter of its rows repeat another."""
    try:
        with path.open(encoding="utf-8-sig", newline="") as lines:
            rows = [(row["Sentence"], row["Opinion"]) for row in csv.DictReader(lines) if row["Opinion"] in ("0", "1")]
    except (OSError, ValueError, KeyError) as error:
        raise InputError(f"Cannot read the opinion data {path}: {error}") from error
    texts = stem(text for text, _ in rows)
    return [Example(stems, int(label)) for stems, (_, label) in zip(texts, rows, strict=True) if stems]


def without_repeats(examples: list[Example]) -> list[Example]:
    """One example for each sequence of stems, so that no split has a sentence on both sides."""
    return list({example.stems: example for example in examples}.values())


def ordinary(reports: Sequence[Sequence[Stems]], count: int, seed: int) -> list[Example]:
    """Sentences drawn at random from threads, as examples that are not negative.

    The opinion data has no neutral sentence, and a model that has seen none takes half of a bug report for disputes.
    """
    sentences = [stems for report in reports for stems in report if stems]
    drawn = random.Random(seed).sample(sentences, min(count, len(sentences)))
    return [Example(stems, OPINIONS.index("positive")) for stems in drawn]


def read_types(path: Path) -> list[Example]:
    """Arya et al.'s sentences, with their 16 information types folded into `TYPES`."""
    try:
        header, *rows = load_workbook(path).worksheets[0].values
        columns = [header.index(name) for name in ("Original Text Content", "Code", "Repository", "Issue #")]
    except (OSError, ValueError, BadZipFile) as error:
        raise InputError(f"Cannot read the information types {path}: {error}") from error
    texts, codes, projects, issues = ([str(row[column]) for row in rows] for column in columns)
    return [
        Example(stems, _type_of(code), f"{project.lower()}-{issue}")
        for stems, code, project, issue in zip(stem(texts), codes, projects, issues, strict=True)
    ]


def _type_of(codes: str) -> int:
    return TYPES.index(next((name for code, name in _ARYA_TYPES.items() if code in codes), "other"))
