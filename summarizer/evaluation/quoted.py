"""Figures from tables 1 to 3 of the BugSum paper, for BugSum itself and the baselines that are not rebuilt here."""

from collections.abc import Iterator

from summarizer.evaluation.metrics import Row

# F, precision, recall, pyramid, ROUGE-1 and ROUGE-2.
_FIGURES = {
    "SDS": {
        "BugSum": (0.499, 0.627, 0.437, 0.659, 0.601, 0.197),
        "DeepSum": (0.462, 0.621, 0.388, 0.624, 0.563, 0.177),
        "Hurried": (0.410, 0.711, 0.300, 0.710, 0.527, 0.153),
        "BRC": (0.401, 0.558, 0.342, 0.622, 0.517, 0.139),
        "ACS": (0.385, 0.584, 0.317, 0.589, 0.505, 0.131),
        "DivRank": (0.378, 0.590, 0.301, 0.545, 0.527, 0.138),
        "Grasshopper": (0.369, 0.527, 0.301, 0.523, 0.509, 0.135),
    },
    "ADS": {
        "BugSum": (0.494, 0.611, 0.424, 0.691, 0.568, 0.272),
        "DeepSum": (0.457, 0.606, 0.394, 0.681, 0.553, 0.249),
        "Hurried": (0.417, 0.576, 0.346, 0.635, 0.540, 0.239),
        "BRC": (0.409, 0.563, 0.347, 0.651, 0.513, 0.205),
        "ACS": (0.451, 0.602, 0.391, 0.670, 0.543, 0.231),
        "DivRank": (0.325, 0.446, 0.282, 0.542, 0.499, 0.201),
        "Grasshopper": (0.361, 0.445, 0.337, 0.546, 0.503, 0.200),
    },
    "CDS": {
        "BugSum": (0.496, 0.613, 0.437, 0.687, 0.581, 0.253),
        "DeepSum": (0.467, 0.609, 0.406, 0.685, 0.554, 0.249),
        "Hurried": (0.446, 0.602, 0.354, 0.679, 0.509, 0.203),
        "BRC": (0.421, 0.565, 0.358, 0.657, 0.517, 0.206),
        "ACS": (0.409, 0.584, 0.369, 0.642, 0.554, 0.238),
        "DivRank": (0.343, 0.451, 0.302, 0.548, 0.501, 0.201),
        "Grasshopper": (0.369, 0.447, 0.348, 0.549, 0.505, 0.200),
    },
}
_CONTROVERSIAL = {("CDS", "BugSum"): 8}  # Table 5. The others are only plotted.


def quoted_rows() -> Iterator[Row]:
    """Each method's name starts with `quoted:`. The budget is the one that the paper states."""
    for dataset, methods in _FIGURES.items():
        for method, figures in methods.items():
            yield Row(dataset, f"quoted:{method}", "words", *figures, _CONTROVERSIAL.get((dataset, method)))
