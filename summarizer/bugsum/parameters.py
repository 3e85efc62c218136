"""The numbers that steer `bugsum`."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameters:
    topic_threshold: float = 0.08
    """A word is topic-related above this tf-idf (section 4.6.2)."""
    beam: int = 8
    """Section 4.6.3."""
    clear_opinion: float = 0.8
    """The least |OPscore| that rule 1 takes for an explicit opinion. The paper gives none."""
    enhancement: float = 0.1
    """The share of the budget kept for informativeness enhancement. The paper's table 11 implies 3% to 15%."""
