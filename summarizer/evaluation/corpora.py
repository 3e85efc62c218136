"""Read SDS, ADS and CDS as the BugSum repository lays them out. Ids stay text, since 1.10 is not 1.1."""

import html
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from zipfile import BadZipFile

from lxml import etree
from openpyxl import load_workbook

from summarizer.errors import InputError
from summarizer.evaluation.reports import Annotation, Report, Turn, build_report

Corpora = dict[str, list[Report]]

_TITLE = re.compile(r"\((\d+)\)\s*(?:.*? - )?(.*)", re.S)


def read_corpora(folder: Path, annotations: Path | None = None) -> Corpora:
    """The reports of each corpus. `annotations` is Rastkar's annotation.xml, if it is not in a usual place."""
    usual = [folder / "SDS" / "annotation.xml", folder.resolve().parent.parent / "rastkar" / "annotation.xml"]
    annotations = annotations or next(filter(Path.is_file, usual), None)
    try:
        corpora = {
            "SDS": list(_read_xml(folder / "SDS" / "SDS.xml", folder / "SDS" / "SDGoldenSet.txt", annotations)),
            "ADS": list(_read_xml(folder / "ADS" / "ADS.xml", folder / "ADS" / "ADGoldenSet.txt", None)),
            "CDS": list(_read_cds(folder)),
        }
    except OSError as error:
        raise InputError(
            f"Cannot read {error.filename}: {error.strerror}. The folder must hold SDS/, ADS/ and CDS/, "
            "as Dataset/ of github.com/HaoranLiu14/BugSum does."
        ) from error
    for name, reports in corpora.items():
        if not any(report.gold for report in reports):
            raise InputError(f"No report in {folder / name} has a gold summary.")
    return corpora


def _read_xml(path: Path, golden: Path, annotations: Path | None) -> Iterator[Report]:
    gold, annotated = _read_pairs(golden), _read_rastkar(annotations) if annotations else {}
    for element in _parse(path).iter("BugReport"):
        name = element.get("ID", "").strip()
        titled = _TITLE.match(_plain(element.findtext("Title", "")).strip('"'))
        bug, title = titled.groups() if titled else (f"{path.stem}-{name}", "")
        try:
            report = build_report(bug, title, [_turn(turn) for turn in element.iter("Turn")], gold[name])
        except ValueError as error:
            raise InputError(f"Cannot read report {name} of {path}: {error}") from error
        yield replace(report, annotations=annotated.get(name, ()))


def _turn(element: etree._Element) -> Turn:
    sentences = {one.get("ID", "").strip(): _plain(one.text or "") for one in element.iter("Sentence")}
    author, date = (element.findtext(field, "").strip("' ") for field in ("From", "Date"))
    return Turn(sentences, author, datetime.fromisoformat(date))


def _plain(text: str) -> str:
    """SDS is escaped twice for XML, and once more for SQL."""
    return re.sub(r"\\([\"'])", r"\1", html.unescape(text)).strip()


def _parse(path: Path) -> etree._Element:
    try:
        return etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    except etree.XMLSyntaxError as error:
        raise InputError(f"Cannot read {path}: {error}") from error


def _read_rastkar(path: Path) -> dict[str, tuple[Annotation, ...]]:
    return {
        report.get("ID", "").strip(): tuple(
            Annotation(
                _plain(" ".join(one.text or "" for one in annotation.iterfind("AbstractiveSummary/Sentence"))),
                frozenset(one.get("ID", "").strip() for one in annotation.iterfind("ExtractiveSummary/Sentence")),
            )
            for annotation in report.iter("Annotation")
        )
        for report in _parse(path).iter("BugReport")
    }


def _rows(path: Path, width: int) -> Iterator[list[str]]:
    """These files quote nothing, so a CSV reader would lose the rows after a stray quotation mark."""
    for number, line in enumerate(path.read_text("utf-8-sig", errors="replace").split("\n"), 1):
        fields = [field.strip() for field in line.split(",", width - 1)]
        if len(fields) < width and line.strip():
            raise InputError(f"Line {number} of {path} needs {width} fields between commas.")
        if fields[0].isdigit():
            yield fields


def _read_pairs(path: Path) -> defaultdict[str, frozenset[str]]:
    pairs = defaultdict[str, frozenset[str]](frozenset)
    for report, sentence in _rows(path, 2):
        pairs[report] |= {sentence}
    return pairs


def _read_cds(folder: Path) -> Iterator[Report]:
    bugs: dict[str, dict[str, dict[str, str]]] = {}
    for bug, name, text in _rows(folder / "CDS" / "CDS.csv", 3):
        bugs.setdefault(bug, {}).setdefault(name.partition(".")[0], {})[name] = text.replace("_DOUHAO_", ",")
    gold = _read_pairs(folder / "CDS" / "CDCGoldenSet.txt")
    controversial = _read_pairs(folder / "CDS" / "Controversial Sentence in CDS.csv")
    annotated = _read_abstracts(folder / "ADS" / "AbsSum of CDS.csv")
    for bug, turns in bugs.items():
        # CDS names no authors. Its titles are known for some bugs only, so no method is given one.
        report = build_report(bug, "", [Turn(turn, f"author{name}") for name, turn in turns.items()], gold[bug])
        annotators = annotated.get(bug, ())
        annotations = tuple(Annotation(" ".join(text), _mend(ids, report)) for text, ids in annotators if ids)
        yield replace(report, annotations=annotations, controversial=controversial[bug])


def _read_abstracts(path: Path) -> dict[str, list[tuple[list[str], list[str]]]]:
    """A workbook, despite its name and folder. Each annotator has rows of prose, and then rows of listed ids."""
    if not path.is_file():
        return {}
    try:
        with path.open("rb") as file:
            rows = [(bug, text, listed) for bug, _, text, _, listed in load_workbook(file).worksheets[0].values]
    except (BadZipFile, KeyError, ValueError) as error:
        raise InputError(f"Cannot read the workbook {path}: {error}") from error
    annotated: dict[str, list[tuple[list[str], list[str]]]] = {}
    for bug, text, listed in rows:
        annotators = annotated.setdefault(str(bug), [([], [])])
        if text and annotators[-1][1]:
            annotators.append(([], []))
        annotators[-1][0].extend([str(text)] if text else [])
        annotators[-1][1].extend([str(listed).strip()] if listed else [])
    return annotated


def _mend(listed: list[str], report: Report) -> frozenset[str]:
    """The workbook stores 6.10 as the number 6.1. Ids are listed in order, so a step back shows the lost zero."""
    position = {sentence.id: at for at, sentence in enumerate(report.sentences)}
    mended: list[str] = []
    for name in filter(position.__contains__, listed):
        before = position[mended[-1]] if mended else -1
        mended.append(f"{name}0" if position[name] <= before < position.get(f"{name}0", -1) else name)
    return frozenset(mended)
