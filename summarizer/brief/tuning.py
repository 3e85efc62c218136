"""The numbers that steer selection, chosen on the validation threads. docs/model.md says how."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # What a line is worth, in expected key facts.
    line_cost: float = 0.08
    word_cost: float = 0.003
    clarity: float = 0.7
    """The power to which a line's chance of making sense alone is raised."""
    confirmed_fix: float = 0.5
    """The bonus for a fix that the thread bears out."""
    refuted_cost: float = 1.5
    """The price of showing a refuted claim as if it stood."""
    belief: float = 0.15
    """The power to which believability, held between ¼ and 3, is raised."""
    # How likely two lines of one kind are to state the same fact, with no word in common, by kind of fact.
    same_fact: tuple[float, ...] = (0.9, 0.8, 0.7, 0.45, 0.7)
    same_words: float = 1.5
    # How sure the network must be before a mark is shown.
    confirm: float = 0.35
    dispute: float = 0.3
    doubt: float = 0.45
    least_standing: float = 0.25
    """A reply whose own believability is lower has been withdrawn or refuted, and is no witness."""
