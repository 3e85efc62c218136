"""The numbers that steer selection, chosen on the tuning threads. docs/model.md says how."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # What a line is worth, in expected key facts.
    line_cost: float = 0.05
    word_cost: float = 0.0015
    trust: float = 3
    """The power to which a line's confidence is raised."""
    refuted_cost: float = 0.8
    opposed_cost: float = 1.3
    """The prices of showing, as if it stood, a claim that ends up refuted and one that some reply disputes."""
    belief: float = 0.15
    """The power to which believability, held between ¼ and 3, is raised."""
    same_fact: tuple[float, ...] = (0.95, 0.9, 0.8, 0.5, 0.8)
    """For each kind of fact, how likely two lines of that kind are to state the same one."""
    same_words: float = 0.4
    """The word overlap above which a line starts to count as a repeat."""

    # How sure the reader must be before a mark is shown.
    confirm: float = 0.65
    dispute: float = 0.75
    """The least chances that the reply judges the very passage so."""
    borne_out: float = 0.2
    doubt: float = 0.5
    """The least chances that the thread ends up confirming the passage, and refuting it at least in part."""
    least_standing: float = 0.25
    """A reply whose own believability is lower has been withdrawn or refuted, and judges nothing."""

    # The least confidence of a line.
    shown: float = 0.6
    needed: float = 0.5
    """To be shown, and to be shown as the problem or as a confirmed fix."""
    alone: float = 0.25
    """To be shown as the problem where nothing else is, or as a very short thread's problem or fix."""
    sure: float = 0.6
    """To count towards an unasked post, or to change a standing summary."""
    retold: float = 0.9
    """To change it by telling the problem again."""

    # The most risk of misleading.
    risk: float = 0.15
    total_risk: float = 0.2
    """For one line, and for all the lines together."""
    standing_risk: float = 0.3
    """For all the lines of a standing summary, when it takes in news."""
    unasked_risk: float = 0.09
    """For all of them together, if they are to be posted unasked."""
    maintainers_fix: float = 0.5
    """The share of its risk that a maintainer's fix counts with there. The verifier overrates that risk."""
