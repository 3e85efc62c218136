"""Small threads for the tests of ranking methods."""

from summarizer.thread import Comment, Thread


def thread_of(*bodies, tracker="github"):
    """A body may be a dict of a comment's fields."""
    comments = [
        Comment(
            **{"number": number, "author": f"user{number}", "created": 1_700_000_000 + number, "url": ""}
            | (body if isinstance(body, dict) else {"body": body})
        )
        for number, body in enumerate(bodies)
    ]
    return Thread(id="t", tracker=tracker, url="", title="A title", state="open", comments=comments)
