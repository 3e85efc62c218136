"""Whether a passage is dangerous to follow. These are rules, not learned, so that no wording can sway them.

Each rule reads a bounded stretch around a cue, so the time is linear.
"""

from summarizer.thread import Thread
from summarizer.trust.advice.commands import has_risky_command
from summarizer.trust.advice.links import has_risky_link
from summarizer.trust.advice.phrases import words_in
from summarizer.trust.advice.project import Project
from summarizer.trust.advice.prose import has_risky_prose, without_emphasis
from summarizer.trust.advice.switches import turns_guard_off
from summarizer.trust.disguises import undisguised


def is_risky(text: str, thread: Thread) -> bool:
    """Whether following the text would destroy data, weaken security, or bring in software from outside the project.

    `text` is a passage of one of the thread's comments, in Markdown, HTML or plain text.
    """
    project = Project(thread)
    as_code = undisguised(text)
    # In a command, the stars of emphasis are wildcards.
    text = without_emphasis(as_code)
    words = words_in(text)
    return (
        any(has_risky_command(reading, project) for reading in {as_code, text})
        or turns_guard_off(text, words)
        or has_risky_link(text, words, project)
        or has_risky_prose(text, words, project)
    )
