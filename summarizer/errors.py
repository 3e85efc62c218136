"""The errors that users are meant to read. Each message names the cause and, where there is one, the fix."""


class BugbriefError(Exception):
    """A failure at run time. The command line prints the message alone and exits with 1."""


class InputError(BugbriefError):
    """Bad usage, config or input. The command line exits with 2."""


class ModelError(BugbriefError):
    """A model cannot be loaded or run."""
