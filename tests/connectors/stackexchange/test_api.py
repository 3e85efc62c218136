import pytest

from connectors.errors import GoneError, TrackerError
from connectors.stackexchange import api
from connectors.stackexchange.urls import PostId, locate
from summarizer.errors import InputError
from tests.servers.loopback import Reply
from tests.servers.stackexchange import LINK, error, post


def read(url=LINK):
    return api.StackExchange().read(locate(url))


@pytest.mark.parametrize(
    ("url", "found"),
    [
        (f"{LINK}/102#102", PostId("stackoverflow.com", 100, False)),
        ("http://www.StackOverflow.com/q/100?rq=1", PostId("stackoverflow.com", 100, False)),
        ("https://unix.stackexchange.com/a/102/55", PostId("unix.stackexchange.com", 102, True)),
        ("https://askubuntu.com/questions/3/", PostId("askubuntu.com", 3, False)),
        ("https://stackoverflow.com/questions/tagged/java", None),
        ("https://stackoverflow.com.example.org/questions/100", None),
    ],
)
def test_questions_and_answers_are_known_by_their_address(url, found):
    assert locate(url) == found


def test_a_discussion_takes_three_requests_and_comes_oldest_first(server):
    thread = read()
    assert [request.query["site"] for request in server.requests] == ["stackoverflow.com"] * 3
    assert (thread.id, thread.title) == ("stackoverflow-100", 'Why does "readLine" block?')
    assert (thread.markup, thread.state, thread.resolution) == ("html", "open", "answered")
    assert [(each.name, each.parent, each.reactions, each.url.partition(".com")[2]) for each in thread.comments] == [
        ("Renée Roy", None, {}, "/questions/100/why-does-readline-block"),
        ("Ida", 0, {}, "/posts/comments/7"),
        ("Tom", None, {"-1": 2}, "/a/101"),
        ("Ida", None, {"+1": 7}, "/a/102"),
        ("Renée Roy", 3, {}, "/posts/comments/8"),
    ]


def test_an_answers_address_gives_the_whole_discussion():
    assert read("https://stackoverflow.com/a/102") == read()


def test_every_page_is_read(server):
    server.answers = [post(at, "A", "Yes.", answer_id=200 + at, question_id=100) for at in range(130)]
    server.comments = [post(200, "B", "No.", comment_id=at, post_id=200 + at // 2) for at in range(260)]
    assert len(read().comments) == 1 + 130 + 260


def test_answers_that_were_just_deleted_are_not_missed(server):
    server.answers = []
    assert len(read().comments) == 2


def test_endless_pages_are_refused(server, monkeypatch):
    monkeypatch.setattr(api, "MAX_COMMENTS", 300)
    server.extra = {"has_more": True}
    with pytest.raises(InputError, match="limit of 300 comments"):
        read()


def test_a_backoff_is_kept_unless_it_is_very_long(server, monkeypatch):
    pauses = []
    monkeypatch.setattr(api.time, "sleep", pauses.append)
    server.extra = {"backoff": 60}
    read()
    assert pauses == pytest.approx([60, 60], abs=10)
    server.extra = {"backoff": 9000}
    with pytest.raises(TrackerError, match="asks for a pause"):
        read()


def test_a_deleted_question_is_named():
    with pytest.raises(GoneError, match="no such post"):
        read("https://stackoverflow.com/q/5")


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (None, "Cannot reach"),
        (Reply(503, b"<html>Offline</html>"), r"no usable reply \(HTTP 503\)"),
        (Reply(302, {}, {"Location": "/elsewhere"}), "HTTP 302"),
        (error(400, "bad_parameter", "`key` s3cret doesn&#39;t match"), "doesn't match"),
    ],
)
def test_a_failure_names_its_cause_and_never_the_key(server, monkeypatch, reply, message):
    monkeypatch.setenv(api.KEY_ENV, "s3cret")
    server.planned = [reply]
    with pytest.raises(TrackerError, match=message) as raised:
        read()
    assert [request.query["key"] for request in server.requests] == ["s3cret"]
    assert "s3cret" not in str(raised.value)


def test_a_spent_quota_says_how_to_raise_it(server):
    server.planned = [error(502, "throttle_violation", "too many requests from this IP")]
    with pytest.raises(TrackerError, match=r"too many requests.*STACKEXCHANGE_KEY"):
        read()
