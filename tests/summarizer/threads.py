"""Small threads for the summarizer's tests."""

from datetime import UTC, datetime, timedelta
from pathlib import Path

from summarizer.thread import Comment, Thread

URL = "https://git.example.org/acme/editor/issues/7"
START = datetime(2024, 3, 1, tzinfo=UTC)
EXAMPLES = [
    Thread.model_validate_json(path.read_bytes())
    for path in sorted((Path(__file__).parents[2] / "examples" / "threads").glob("*.json"))
]


def comment(number, author, body, /, **fields):
    created = START + timedelta(hours=3 * number)
    url = f"{URL}#issuecomment-{900 + number}"
    return Comment(**{"number": number, "author": author, "created": created, "url": url, "body": body} | fields)


def thread_of(*posts, tracker="github", title="Editor hangs on save"):
    """Each post is an author, a body and, if need be, a dict of further fields."""
    comments = [comment(number, author, body, **dict(*more)) for number, (author, body, *more) in enumerate(posts)]
    return Thread(id="editor-7", tracker=tracker, url=URL, title=title, state="open", comments=comments)


def thread_saying(*bodies, tracker="github"):
    """Each body, or dict of a comment's fields, has an author of its own."""
    fields = [body if isinstance(body, dict) else {"body": body} for body in bodies]
    return thread_of(*((f"user{at}", "", each) for at, each in enumerate(fields)), tracker=tracker)


def with_reply(thread, author, body):
    last = thread.comments[-1]
    reply = comment(last.number + 1, author, body, created=last.created + timedelta(days=9))
    return thread.model_copy(update={"comments": (*thread.comments, reply)})


def is_verbatim(text, body):
    """Whether the pieces between cut marks stand in the body, in order, white space aside."""
    rest = "".join(body.split())
    for piece in filter(None, "".join(text.split()).split("[…]")):
        _, found, rest = rest.partition(piece)
        if not found:
            return False
    return True
