import pytest

from summarizer import limits
from summarizer.errors import InputError
from summarizer.thread import Comment, Thread


def thread_of(bodies):
    comments = [Comment(number=n, author="ana", created=0, url="", body=body) for n, body in enumerate(bodies)]
    return Thread(id="big", tracker="github", url="", title="", state="open", comments=comments)


@pytest.mark.parametrize(
    ("most", "one_more", "message"),
    [
        ([""] * 10_000, [""] * 10_001, "Thread big has 10,001 comments, and the limit is 10,000"),
        (["", "x" * 2_000_000], ["", "x" * 2_000_001], "Comment 1 of thread big has 2,000,001 characters"),
        (["x" * 1_000_000] * 20, ["x" * 1_000_000] * 20 + ["x"], "Thread big has 20,000,001 characters"),
    ],
    ids=["comments", "one comment", "all text"],
)
def test_a_thread_is_refused_just_past_each_limit(most, one_more, message):
    limits.check(thread_of(most))
    with pytest.raises(InputError, match=message):
        limits.check(thread_of(one_more))
