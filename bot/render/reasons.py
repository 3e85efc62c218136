"""The wording of an explanation, for the terminal and the page alike."""

from summarizer.summary import Judgment, Reason

MOST_JUDGMENTS = 5
_CHANCES = {
    "fact": "it states a key fact",
    "clarity": "it is clear by itself",
    "confirmed": "the thread confirms it",
    "refuted": "the thread refutes it",
}
_NEUTRAL = 0.1


def figures(reason: Reason, units: int) -> str:
    """The line's rank among so many units, and what its scores mean."""
    said = [f"Rank {reason.rank:,} of {units:,} sentences and snippets, by importance."]
    # A line that a maintainer chose has no such score.
    if (belief := reason.scores.get("believability")) is not None:
        replies = "support it" if belief > 1 + _NEUTRAL else "doubt it" if belief < 1 - _NEUTRAL else ""
        weighed = f"Replies {replies}: it counts {belief:.1f} times as much as a line that nobody judged."
        said.append(weighed if replies else "Replies do not tip it either way.")
    if chances := [
        f"{reason.scores[name]:.0%} that {words}" for name, words in _CHANCES.items() if name in reason.scores
    ]:
        said.append(f"The chance is {', '.join(chances[:-1])} and {chances[-1]}.")
    return " ".join(said)


def stance(judgment: Judgment) -> str:
    """What a reply does to a line. Only one that earns a mark is said to confirm or dispute it."""
    verbs = ("confirms it", "disputes it") if judgment.marked else ("leans for it", "leans against it")
    return f"{verbs[judgment.opinion < 0]} ({abs(judgment.opinion):.0%} sure)"
