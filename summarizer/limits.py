"""How large a thread may be. The limits lie above what real trackers hold; below them, cost is linear."""

from summarizer.errors import InputError
from summarizer.thread import Thread

MAX_COMMENTS = 10_000
MAX_COMMENT_CHARS = 2_000_000
MAX_THREAD_CHARS = 20_000_000


def check(thread: Thread) -> None:
    """Raise `InputError` for a thread that is past a limit."""
    _within(len(thread.comments), MAX_COMMENTS, f"Thread {thread.id}", "comments")
    for comment in thread.comments:
        _within(len(comment.body), MAX_COMMENT_CHARS, f"Comment {comment.number} of thread {thread.id}", "characters")
    total = len(thread.title) + sum(len(comment.body) for comment in thread.comments)
    _within(total, MAX_THREAD_CHARS, f"Thread {thread.id}", "characters")


def _within(size: int, limit: int, what: str, unit: str) -> None:
    if size > limit:
        raise InputError(f"{what} has {size:,} {unit}, and the limit is {limit:,}.")
