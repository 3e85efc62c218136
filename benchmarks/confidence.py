"""Fit the weights of summarizer/brief/confidence.py to the model-judged lines in benchmarks/readings.

python -m benchmarks.confidence
"""

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from benchmarks.judged import READINGS, Record, records
from benchmarks.output import table
from summarizer.brief.confidence import confidence
from summarizer.summary import SECTIONS

SCORES = ("clarity", "fit", "fact")
BANDS = ((0, 0.3), (0.3, 0.5), (0.5, 0.7), (0.7, 1))


def fitted(lines: list[Record]) -> dict[str, float]:
    rows = [[line[name] for name in SCORES] + [line["section"] == each for each in SECTIONS] for line in lines]
    model = LogisticRegression(C=3).fit(rows, [line["good"] for line in lines])
    weights = model.coef_[0] + model.intercept_[0] * (np.arange(len(rows[0])) >= len(SCORES))
    return dict(zip([*SCORES, *SECTIONS], weights.round(2).tolist(), strict=True))


def main() -> None:
    print(fitted(records(READINGS / "lines-wide.jsonl")))
    lines = records(READINGS / "lines-tune.jsonl")
    good = np.array([line["good"] for line in lines])
    said = np.array([confidence(line["section"], *(line[name] for name in SCORES)) for line in lines])
    bands = {f"{low} to {high}": good[(low <= said) & (said < high)] for low, high in BANDS}
    print(
        table(
            ["Confidence", "Lines", "Good"],
            [[name, f"{len(some)}", f"{some.mean():.2f}"] for name, some in bands.items()],
        )
    )
    print(f"Area under the curve, on projects that the fit did not see: {roc_auc_score(good, said):.2f}")


if __name__ == "__main__":
    main()
