import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.render.comment import cited, render_comment
from connectors.base import Dialect
from summarizer.extracts import Extract, ranked, share, units_of
from summarizer.summary import Request, max_items
from summarizer.text.posts import read_posts
from tests.summarizer.threads import thread_saying

THREAD = thread_saying(
    "Saving hangs. It began on Monday.",
    "Which version is that? Ours saves well.",
    "Turn the lock off. Then restart the editor twice.",
)


def summary_of(thread, ranking=None, wanted=None, **budget):
    posts = read_posts(thread)
    ranking = range(len(units_of(posts))) if ranking is None else ranking
    return Extract(Request(thread, **budget), posts).summary(ranking, wanted)


def texts(*arguments, **budget):
    return [item.text for item in summary_of(*arguments, **budget).items]


def test_shares_are_rounded_down_as_in_the_papers_table():
    # The precisions of its discussion D2 are 1/2, 1/4, 3/7, 6/11, 12/16 and 13/23.
    assert [share(percent, 47) for percent in (5, 10, 15, 25, 35, 50)] == [2, 4, 7, 11, 16, 23]
    assert (share(1, 10), share(100, 10), share(2.3, 3000)) == (1, 10, 69)


def test_ties_go_to_the_earlier_unit():
    assert ranked([0.3, 0.1 + 0.2, 0.5, 0.3]) == [2, 0, 1, 3]


def test_a_percentage_takes_the_best_units_and_shows_them_in_thread_order():
    assert texts(THREAD, [4, 1, 2, 0, 3, 5], percent=50) == [
        "It began on Monday.",
        "Which version is that?",
        "Turn the lock off.",
    ]


@pytest.mark.parametrize("ranking", [[0, 1, 4, 2, 3, 5], [4, 5, 3, 2, 0, 1]])
@pytest.mark.parametrize("budget", [{"percent": 1}, {"percent": 34}, {"max_words": 6}])
def test_the_question_and_an_answer_are_both_represented(ranking, budget):
    assert texts(THREAD, ranking, **budget) == ["Saving hangs.", "Turn the lock off."]


def test_neither_a_remark_under_the_question_nor_a_bot_is_an_answer():
    thread = thread_saying(
        "Why?", {"body": "Show the code.", "parent": 0}, {"body": "Closed by a commit.", "bot": True}, "Use a lock."
    )
    assert texts(thread, [1, 2, 0, 3], percent=1) == ["Show the code.", "Use a lock."]


def test_a_long_question_leaves_room_for_an_answer():
    thread = thread_saying("Saving a file to the share hangs every time. It hangs.", "Turn the lock off.")
    assert texts(thread, max_words=9) == ["It hangs.", "Turn the lock off."]


def test_pinned_comments_are_always_quoted_and_dropped_ones_never():
    assert texts(THREAD, percent=1, pinned=frozenset({2})) == ["Saving hangs.", "Turn the lock off."]
    summary = summary_of(THREAD, percent=100, pinned=frozenset({1, 99}), dropped=frozenset({0, 1}))
    assert [item.comment for item in summary.items] == [2, 2]


def test_a_chosen_set_is_not_filled_up():
    assert texts(THREAD, None, [3]) == ["Saving hangs.", "Which version is that?", "Ours saves well."]


def test_secrets_and_repeats_give_way_to_the_next_unit():
    thread = thread_saying("It hangs.", "Log in with password=hunter22 first. It  HANGS. Try the lock. Or wait.")
    assert texts(thread, percent=100) == ["It hangs.", "It  HANGS.", "Try the lock.", "Or wait."]
    assert texts(thread, [3, 0, 1, 2, 4], percent=60) == ["It hangs.", "Try the lock.", "Or wait."]


def test_unclassified_replies_are_not_called_a_status_and_still_read_back():
    body = render_comment(summary_of(THREAD), THREAD, Dialect("plain", 9999, "phrase", shows_numbers=True), count=2)
    assert "Discussion" in body
    assert "Status" not in body
    assert cited(body, THREAD) == {0, 1, 2}


@given(st.lists(st.integers(1, 90), min_size=1, max_size=30), st.integers(1, 400), st.randoms(use_true_random=False))
def test_no_ranking_or_pin_breaks_the_word_budget(lengths, words, random):
    thread = thread_saying(*(" ".join([f"word{'s' * at}"] * length) for at, length in enumerate(lengths)))
    ranking = random.sample(range(len(lengths)), len(lengths))
    shown = texts(thread, ranking, max_words=words, pinned=frozenset(ranking[::2]))
    assert sum(len(text.split()) for text in shown) <= words
    assert len(shown) <= max_items(words)
    assert shown or min(lengths) > min(words, 70)
