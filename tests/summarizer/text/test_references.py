from summarizer.text.posts import read_posts
from summarizer.text.references import find_references
from tests.summarizer.threads import URL, thread_of

OPENING = [("ana", "It hangs on save."), ("ben", "Odd. Try removing all of your plugins."), ("cy", "Is it a share?")]


def found(body, tracker="github", opening=OPENING):
    posts = read_posts(thread_of(*opening, ("dee", body), tracker=tracker))
    return [
        (one.target, one.how, one.sources, one.quoted) for one in find_references(posts, numbered=tracker != "github")
    ]


def test_a_quote_points_at_the_sentence_quoted_and_is_answered_below():
    assert found("Hello.\n\n> removing all of your plugins\n\nNo luck.") == [(1, "quote", (1,), (1,))]


def test_a_mail_reply_answers_the_quote_below_it():
    assert found("No luck.\n\nOn 4 May, Ben wrote:\n> Try removing all of your plugins.") == [(1, "quote", (0,), (1,))]


def test_a_quote_from_elsewhere_points_nowhere():
    assert found("> The manual says that locks expire.\n\nSo it should recover.") == []


def test_a_name_points_at_that_persons_latest_comment():
    assert found("@Ben no luck.", opening=[*OPENING, ("ben", "Or reboot.")]) == [(3, "name", (0,), ())]


def test_a_first_name_counts_like_a_login():
    opening = [OPENING[0], ("b.k", "Try a reboot.", {"name": "Benno Kraus"})]
    assert found("Benno, no luck.", "bugzilla", opening) == [(1, "name", (0,), ())]


def test_a_link_points_at_its_comment():
    assert found(f"{URL}#issuecomment-901 did not help.") == [(1, "number", (0,), ())]


def test_a_number_is_a_comment_only_where_the_tracker_shows_numbers():
    assert found("#1 did not help.", "launchpad") == [(1, "number", (0,), ())]
    assert found("bug #1 is alike.", "launchpad") == []
    assert found("#1 did not help.") == []
