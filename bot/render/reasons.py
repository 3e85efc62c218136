"""The wording of an explanation, for the terminal and the page alike."""

from summarizer.summary import Judgment, Reason

MOST_JUDGMENTS = 5


def figures(reason: Reason, units: int) -> str:
    """The line's rank among so many units, and its scores."""
    scores = ", ".join(f"{name} {score:.2f}" for name, score in reason.scores.items())
    return f"Rank {reason.rank:,} of {units:,}; {scores}."


def stance(judgment: Judgment) -> str:
    """What a reply does to a line. Only one that earns a mark is said to confirm or dispute it."""
    verbs = ("confirms it", "disputes it") if judgment.marked else ("leans for it", "leans against it")
    return f"{verbs[judgment.opinion < 0]} ({judgment.opinion:+.2f})"
