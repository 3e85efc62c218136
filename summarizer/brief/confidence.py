"""The chance that a judge would call a line good, for a reader that only scores its units."""

from math import exp

from summarizer.summary import Section

# From `python -m benchmarks.confidence`.
_CLARITY, _FIT, _FACT = 1.09, 0.41, 2.12
_SECTION: dict[Section, float] = {
    "problem": -1.83,
    "reproduction": -2.46,
    "cause": -2.5,
    "solution": -2.78,
    "disputed": -2.01,
    "status": -1.75,
}


def confidence(section: Section, clarity: float, fit: float, fact: float) -> float:
    """From the chances that the line makes sense alone, belongs in its section, and states a fact of that kind."""
    return 1 / (1 + exp(-_SECTION[section] - _CLARITY * clarity - _FIT * fit - _FACT * fact))
