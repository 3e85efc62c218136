"""How a command tells of a failure."""

from collections.abc import Iterable

from summarizer.errors import BugbriefError, InputError


def complaint(error: Exception) -> str:
    """The error's message, which has a line for each fault."""
    return "\n".join(f"bugbrief: {line}" for line in str(error).splitlines())


def named(source: str, error: BugbriefError) -> BugbriefError:
    """The error with its source in front, and the same exit code."""
    return (InputError if isinstance(error, InputError) else BugbriefError)(f"{source}: {error}")


def exit_code(errors: Iterable[Exception]) -> int:
    """2 if only usage, config or input was bad, and 1 if anything else failed."""
    return 2 if all(isinstance(error, InputError) for error in errors) else 1
