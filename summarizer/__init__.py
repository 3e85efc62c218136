"""From a thread to its summary, with no tracker and no database.

The names in `__all__` are the public API (docs/api.md). They are imported on first use, to keep start-up lean.
"""

from typing import TYPE_CHECKING

from summarizer.exports import lazily

__all__ = [
    "BugbriefError",
    "Comment",
    "Event",
    "InputError",
    "Item",
    "Judgment",
    "Llm",
    "ModelError",
    "Outcome",
    "Rating",
    "Reason",
    "Reply",
    "Request",
    "Summarizer",
    "Summary",
    "Task",
    "Thread",
    "summarize",
]

if TYPE_CHECKING:
    from summarizer.api import summarize
    from summarizer.engine import Summarizer
    from summarizer.errors import BugbriefError, InputError, ModelError
    from summarizer.readers.llm.settings import Llm
    from summarizer.summary import Item, Judgment, Outcome, Rating, Reason, Reply, Request, Summary
    from summarizer.thread import Comment, Event, Task, Thread
else:
    __getattr__ = lazily(__name__, __all__, ["errors", "thread", "summary", "readers.llm.settings", "engine", "api"])
