"""Whether the built-in reader's confidence means what it says, by the judge's verdicts on its candidates.

python -m benchmarks.confidence DATA [WEIGHTS]

The threads are wide-tune's, whose projects neither the network nor the verifier learned from. They set its scale.
"""

import sys
from itertools import pairwise
from pathlib import Path
from statistics import mean

from sklearn.metrics import roc_auc_score

from benchmarks.output import table
from summarizer.readers.builtin.reader import BuiltinReader
from summarizer.readers.builtin.verifier import chance
from summarizer.readers.builtin.weights import SHIPPED
from summarizer.training.brief import judged
from summarizer.training.examples import threads_in
from summarizer.training.keys import read_records
from summarizer.training.verdicts import VERDICTS, Verdicts
from summarizer.training.verifying import rows_of

BANDS = list(pairwise([0, 0.1, 0.3, 0.5, 0.7, 0.9, 1]))
NAMES = ("A line is good", "A line misleads", "A mark is right")


def main(data: Path, weights: Path = SHIPPED) -> None:
    reader, shown = BuiltinReader("auto", None, weights), []
    found = rows_of(judged(reader, threads_in(data, "wide-tune"), read_records(VERDICTS, Verdicts)))
    for name, model, rows in zip(NAMES, reader.verifier, found, strict=True):
        chances, holds = [chance(model[row.group], row.evidence) for row in rows], [row.holds for row in rows]
        bands = ([true for said, true in zip(chances, holds, strict=True) if low < said <= high] for low, high in BANDS)
        cells = (f"{mean(band):.0%} of {len(band):,}" if band else "–" for band in bands)
        shown.append([name, *cells, f"{roc_auc_score(holds, chances):.2f}"])
    print(table(["Chance given", *(f"{low} to {high}" for low, high in BANDS), "Area under the curve"], shown))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:])) if sys.argv[1:] else sys.exit(__doc__)
