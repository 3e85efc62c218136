"""Reading and writing comments."""

import pytest

from connectors.errors import MovedError, RefusedError
from tests.connectors.bugzilla.conftest import on_mozilla, on_stock
from tests.connectors.costs import spend


def test_an_insider_s_private_comments_are_dropped_and_leave_a_gap(tracker, connector, report):
    tracker.groups.add("insiders")
    tracker.comment(report, "dev", "The exploit is zeppelin.", hidden=True)
    tracker.comment(report, "ana", "Any news?")
    found = connector.read(report)
    assert [comment.number for comment in found.thread.comments] == list(found.accounts) == [0, 1, 2, 3, 5]
    assert "zeppelin" not in repr(found)


@pytest.mark.parametrize("tag", ["obsolete", "spam", "Spam", "abuse"])
def test_a_tagged_comment_is_dropped_unless_all_its_tags_are_harmless(tracker, connect, report, tag):
    tracker.comment(report, "ben", "Buy a zeppelin.", tags={tag, "Important"})
    tracker.comment(report, "ben", "Still happens.", tags={"Important"})
    for harmless, numbers in [([], [0, 1, 2, 3]), (["IMPORTANT"], [0, 1, 2, 3, 5])]:
        found = connect(tracker, harmless_tags=harmless).read(report)
        assert [comment.number for comment in found.thread.comments] == numbers
        assert "zeppelin" not in repr(found)


@on_mozilla
def test_a_comment_that_the_site_says_it_folds_is_dropped_whatever_the_admin_lists(tracker, connect, report):
    tracker.comment(report, "ben", "Lunch?", tags={"off-topic"})
    assert connect(tracker, harmless_tags=["off-topic"]).read(report).thread.replies == 3


def test_a_summary_with_a_tag_counts_as_hidden_unless_it_is_known_to_be_in_view(tracker, connect, report):
    tracker.post(report, connect(tracker).post(report, "Summary")).tags.add("handy")
    assert connect(tracker).read(report).own[0].hidden == (not tracker.mozilla)
    assert not connect(tracker, harmless_tags=["handy"]).read(report).own[0].hidden


def test_the_reporter_is_known_when_the_description_is_private(tracker, connector, report):
    tracker.hide(report, tracker.bug(report).posts[0].id)
    found = connector.read(report)
    assert (found.thread.comments[0].number, found.accounts[0]) == (1, "ana@example.test")


@on_mozilla
def test_mozilla_s_fork_adds_folds_reactions_and_edit_times(tracker, connector, report):
    tracker.comment(report, "ben", "Lunch?", tags={"off-topic"})
    tracker.edit(report, tracker.comment(report, "ben", "Try this.", reactions={"+1": 2, "-1": 0}), "Try that.")
    *_, before, last = connector.read(report).thread.comments
    assert (before.number, before.edited, last.reactions) == (3, None, {"+1": 2})
    assert last.edited >= last.created


def test_people_get_distinct_names_that_are_no_addresses(tracker, connector, report):
    for login, name in [("ana@one.test", "Ana One"), ("ana@two.test", "ana@two.test"), ("ana@one.test", "Ana One")]:
        tracker.comment(report, login, "Still happens.", name=name)
    found = connector.read(report)
    people = [(comment.author, comment.known_as) for comment in found.thread.comments[3:]]
    assert people == [("ana", None), ("ana(2)", "Ana One"), ("ana(3)", None), ("ana(2)", "Ana One")]
    assert found.accounts[5] == "ana@two.test"
    assert "@" not in repr(found)


def test_the_assignee_is_only_a_contributor(tracker, connector, report):
    tracker.update(report, assignee="ben")
    found = connector.read(report)
    assert found.assignees == {"ben@example.test"}
    assert [comment.role for comment in found.thread.comments] == [None, "contributor", None, None]


def test_duplicate_notices_and_automatic_accounts_are_no_replies(tracker, connect, report):
    notice = "*** Bug 7 has been marked as a duplicate of this bug. ***"
    tracker.comment(report, "ben", notice)
    tracker.comment(report, "pusher@bots.tld", "Pushed.")
    tracker.comment(report, "builder", "Built.")
    tracker.comment(report, "ben", f"It has a better trace.\n\n{notice}")
    assert connect(tracker, bots=["Builder@example.test"]).read(report).thread.replies == 4


def test_keywords_and_whiteboard_tags_are_labels(tracker, connector, report):
    tracker.update(report, labels={"crash"}, extra={"whiteboard": "see [no-summary][qa wanted]"})
    assert connector.read(report).labels == {"crash", "no-summary", "qa wanted"}


@pytest.mark.parametrize(("projects", "home"), [(["acme"], "Other"), (["acme", "other"], "other")])
def test_a_bug_that_moved_to_another_product_can_be_followed(tracker, connect, report, projects, home):
    connector = connect(tracker, projects=projects)
    comment = connector.post(report, "Summary")
    tracker.update(report, extra={"moved_to": "Other"})
    tracker.advance(days=3)
    with pytest.raises(MovedError, match="moved out of acme") as caught:
        connector.read(report)
    found = connector.read(caught.value.to)
    assert (found.id.project, found.lasting_id, found.now) == (home, report.number, tracker.now)
    connector.withdraw(found.id, comment)
    assert tracker.bot_comments(report) == []


def test_each_step_takes_few_requests(tracker, connect, report):
    connector, spent = spend(tracker, connect, tracker)
    assert spent == 3
    assert spend(tracker, connector.read, report)[1] == 3
    comment, spent = spend(tracker, connector.post, report, "First")
    assert spent == 1
    if tracker.mozilla:
        assert spend(tracker, connector.edit, report, comment, "Second")[1] == 2
    assert spend(tracker, connector.withdraw, report, comment)[1] == 2


def test_a_comment_past_the_limit_or_on_a_closed_product_is_refused(tracker, connector, report):
    with pytest.raises(RefusedError, match="error 114"):
        connector.post(report, "x" * (connector.capabilities.dialect.max_chars + 1))
    tracker.update(report, locked=True)
    with pytest.raises(RefusedError, match="error 109"):
        connector.post(report, "Summary")


@on_mozilla
def test_mozilla_s_fork_is_told_that_the_text_is_not_markdown(tracker, connector, report):
    connector.post(report, "* not a list, and __not bold__")
    assert (len(tracker.writes), tracker.markdown) == (1, set())


@on_mozilla
@pytest.mark.parametrize("same", ["One\nTwo", "One\r\nTwo \n"])
def test_an_edit_that_changes_nothing_is_not_sent(tracker, connector, report, same):
    connector.edit(report, connector.post(report, "One\nTwo"), same)
    assert "PUT" not in [request.method for request in tracker.requests]


@on_stock
def test_stock_bugzilla_is_never_asked_to_edit(tracker, connector, report):
    with pytest.raises(RefusedError):
        connector.edit(report, connector.post(report, "First"), "Second")
    assert tracker.requests[-1].method == "POST"


def test_someone_else_s_comment_is_left_alone_even_by_an_insider(tracker, connector, report):
    tracker.groups.add("insiders")
    theirs = tracker.comment(report, "ben", "Mine.")
    for call in (lambda: connector.edit(report, theirs, "Ours."), lambda: connector.withdraw(report, theirs)):
        with pytest.raises(RefusedError):
            call()
    assert tracker.writes == []


def test_a_withdrawn_comment_is_still_known_and_differs_from_one_tagged_as_spam(tracker, connector, report):
    connector.withdraw(report, connector.post(report, "First"))
    tracker.post(report, connector.post(report, "Second")).tags.add("spam")
    found = connector.read(report)
    assert [(own.withdrawn, own.hidden) for own in found.own] == [(True, False), (False, True)]
    assert len(found.thread.comments) == 4


@pytest.mark.parametrize(("setting", "value", "code"), [("tagging", False, 125), ("groups", set(), 304)])
def test_withdrawing_is_refused_where_the_account_cannot_tag(tracker, connector, report, setting, value, code):
    setattr(tracker, setting, value)
    with pytest.raises(RefusedError, match=f"error {code}"):
        connector.withdraw(report, connector.post(report, "Summary"))
