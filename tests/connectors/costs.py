"""Counts the requests that a local tracker gets."""


def spend(tracker, call, *arguments):
    """The call's result, and how many requests it took."""
    tracker.requests.clear()
    return call(*arguments), len(tracker.requests)


def cost(tracker, poll):
    """The reports that a poll lists, and how many requests it took."""
    return spend(tracker, lambda: list(poll()))
