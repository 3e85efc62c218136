"""The numbers that steer selection, chosen on the validation threads. docs/model.md says how."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Tuning:
    # What a line is worth, in expected key facts.
    line_cost: float = 0.05
    word_cost: float = 0.0008
    clarity: float = 0.5
    """The power to which a line's chance of making sense alone is raised."""
    least_clarity: float = 0.45
    dangling: float = 0.5
    """The factor on that chance for a line that opens with a word which points outside it."""
    fit: float = 0.2
    """The power to which a line's chance of fitting its section is raised."""
    least_fit: float = 0.25
    refuted_cost: float = 0.8
    opposed_cost: float = 1.3
    """The prices of showing, as if it stood, a claim that ends up refuted and one that some reply disputes."""
    belief: float = 0.15
    """The power to which believability, held between ¼ and 3, is raised."""
    same_fact: tuple[float, ...] = (0.8, 0.7, 0.55, 0.3, 0.55)
    """For each kind of fact, how likely two lines of that kind are to state the same one."""
    same_words: float = 0.4
    """The word overlap above which a line starts to count as a repeat."""

    # How sure the reader must be before a mark is shown.
    confirm: tuple[float, float] = (0.65, 0.25)
    dispute: tuple[float, float] = (0.7, 0.45)
    """The least chances that the reply judges the comment so, and the very passage."""
    borne_out: float = 0.2
    doubt: float = 0.7
    """The least chances that the thread ends up confirming the passage, and refuting it at least in part."""
    least_standing: float = 0.25
    """A reply whose own believability is lower has been withdrawn or refuted, and judges nothing."""

    # The least confidence of a line.
    shown: float = 0.5
    needed: float = 0.35
    """To be shown, and to be shown as the one suggestion or warning where there is no surer one."""
    sure: float = 0.6
    """To count towards an unasked post, or to change a standing summary."""
    retold: float = 0.9
    """To change it by telling the problem again."""
