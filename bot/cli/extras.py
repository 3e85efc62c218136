"""Say so when a command needs libraries that a plain install leaves out."""

from collections.abc import Iterator
from contextlib import contextmanager

from summarizer.errors import BugbriefError


@contextmanager
def train_extra() -> Iterator[None]:
    """Wraps the imports of training and evaluation."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise BugbriefError(
            f"This command needs {error.name}, which comes with the train extra: pip install '.[train]'"
        ) from error
