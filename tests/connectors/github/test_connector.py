import logging
from datetime import timedelta

import pytest

from connectors.errors import AccessError, GoneError, MovedError, RateLimitError, RefusedError, UnavailableError
from tests.connectors.threads import Poller, make_thread
from tests.servers.github import error
from tests.servers.loopback import Reply

# Reading


def test_comments_carry_their_role_reactions_and_edits(tracker, connector, report):
    tracker.advance()
    comment = tracker.comment(report, "Dee", "Try nofsync.", role="maintainer", reactions={"+1": 2, "heart": 1})
    tracker.comment(report, "stale[bot]", "Closing soon.")
    tracker.advance(minutes=5)
    tracker.edit(report, comment, "Try `set nofsync`.")
    *_, plain, edited, stale = connector.read(report).thread.comments
    assert (plain.role, plain.bot, plain.reactions, plain.edited) == (None, False, {}, None)
    assert (edited.author, edited.role, edited.reactions) == ("Dee", "maintainer", {"+1": 2, "heart": 1})
    assert (edited.edited, stale.bot) == (tracker.now, True)


def test_an_issue_may_have_no_body_and_no_author(tracker, connector, report):
    vars(tracker.bug(report).posts[0]).update(body="", author=None)
    description = connector.read(report).thread.comments[0]
    assert (description.body, description.author) == ("", "ghost")


def test_only_a_closed_issue_has_a_resolution(tracker, connector, report):
    reopened = tracker.replies.issue(tracker.project, tracker.bug(report)) | {"state_reason": "reopened"}
    tracker.fail(Reply(200, reopened), path="/issues/1")
    assert connector.read(report).thread.resolution is None
    tracker.close(report, "not_planned")
    assert connector.read(report).thread.resolution == "not_planned"


def test_a_minimized_summary_is_still_known_as_ours(tracker, connector, report):
    tracker.hide(report, comment := connector.post(report, "Summary"))
    assert [(own.id, own.hidden) for own in connector.read(report).own] == [(comment, True)]


def test_a_deletion_between_pages_does_not_hide_our_comment(tracker, connector):
    tracker.inspect = None
    report = tracker.load(make_thread(100))
    comment = connector.post(report, "Summary")
    first = tracker.bug(report).posts[1].id
    tracker.chaos = lambda request: tracker.delete(report, first) if "page" in request.query else None
    assert [own.id for own in connector.read(report).own] == [comment]


def test_a_pull_request_is_read_only_to_be_reacted_to(tracker, connector, report):
    tracker.update(report, extra={"pull": True})
    comment = tracker.comment(report, "ana", "/summarize")
    found = connector.read(report)
    assert (found.pull_request, found.unwritable) == (True, "it is a pull request")
    tracker.fail(error(403, "Resource not accessible by integration"), method="POST")
    with pytest.raises(RefusedError):
        connector.acknowledge(report, comment, "confused")
    for _ in range(2):
        connector.acknowledge(report, comment, "confused")
    assert (connector.read(report).thread.comments[-1].reactions, len(tracker.writes)) == ({"confused": 1}, 1)


def test_a_read_tells_the_server_s_time_and_when_the_description_was_edited(tracker, connector, report):
    assert connector.read(report).thread.comments[0].edited is None
    tracker.advance(days=3)
    tracker.edit(report, tracker.bug(report).posts[0].id, "It hangs for a minute.")
    found = connector.read(report)
    assert found.thread.comments[0].edited == found.now == tracker.now


def test_an_internal_repository_is_restricted(tracker, connector, report):
    tracker.repositories[tracker.project]["visibility"] = "internal"
    assert connector.read(report).thread.restricted


def test_replies_stay_out_of_debug_logs(tracker, connect, report, caplog):
    caplog.set_level(logging.DEBUG)
    caplog.set_level(logging.DEBUG, "github")
    connect(tracker).read(report)
    assert "/issues/1" in caplog.text
    assert "hangs" not in caplog.text
    assert tracker.token not in caplog.text


# Where nothing can be written


def test_a_locked_issue_is_unwritable_even_for_an_account_that_could_post(tracker, connector, report):
    tracker.update(report, locked=True)
    assert connector.read(report).unwritable == "the issue is locked"
    tracker.can_push = False
    with pytest.raises(RefusedError, match="locked"):
        connector.post(report, "Summary")


def test_an_archived_repository_is_unwritable(tracker, connector, report):
    tracker.repositories[tracker.project]["archived"] = True
    assert connector.read(report).unwritable == "the repository is archived"
    with pytest.raises(RefusedError, match="archived"):
        connector.post(report, "Summary")


def test_a_full_issue_takes_no_new_summary_but_keeps_an_old_one_current(tracker, connector):
    tracker.inspect = None
    report = tracker.load(make_thread(2500))
    assert "2,500" in connector.read(report).unwritable
    with pytest.raises(RefusedError, match="2500"):
        connector.post(report, "Summary")
    tracker.bug(report).posts[5].author = tracker.bot
    assert connector.read(report).unwritable is None


def test_too_long_a_comment_is_refused_with_the_limit(connector, report):
    with pytest.raises(RefusedError, match="65536"):
        connector.post(report, "x" * 65_537)


def test_a_token_that_may_not_write_is_the_admin_s_to_fix(tracker, connector, report):
    tracker.fail(error(403, "Resource not accessible by personal access token"), method="POST")
    with pytest.raises(AccessError, match="permission to write issues"):
        connector.post(report, "Summary")


def test_an_issue_is_gone_once_issues_are_turned_off(tracker, connector, report):
    tracker.repositories[tracker.project]["has_issues"] = False
    with pytest.raises(GoneError, match="disabled"):
        connector.read(report)


# Moves


def test_a_transferred_issue_is_not_followed_out_of_its_repository(tracker, connector, report):
    connector.read(report)
    tracker.transfer(report, "other/tool")
    with pytest.raises(UnavailableError, match="moved"):
        connector.post(report, "Summary")
    with pytest.raises(GoneError, match=r"transferred to .*/other/tool/issues/2"):
        connector.read(report)
    assert tracker.writes == []


def test_an_issue_keeps_its_lasting_id_through_a_transfer_and_a_rename(tracker, connector, report):
    before = connector.read(report).lasting_id
    assert connector.read(tracker.load(make_thread(start=tracker.now))).lasting_id != before
    tracker.delete(report, tracker.bug(report).posts[1].id)
    moved = tracker.transfer(report, "acme/shell")
    with pytest.raises(MovedError) as caught:
        connector.read(report)
    tracker.renamed["acme/shell"] = "acme/terminal"
    assert (caught.value.to, connector.read(moved).lasting_id) == (moved, before)


def test_a_renamed_repository_is_followed_and_a_redirected_post_is_no_success(tracker, connector, report):
    connector.read(report)
    tracker.renamed[tracker.project] = "acme/writer"
    with pytest.raises(UnavailableError, match="307"):
        connector.post(report, "Summary")
    assert list(Poller(tracker, connector)()) == [report]
    assert connector.read(report).own == ()
    comment = connector.post(report, "Summary")
    assert [post.id for post in tracker.bot_comments(report)] == [comment]


@pytest.mark.parametrize("status", [301, 302, 307])
@pytest.mark.parametrize("host", ["127.0.0.1", "localhost"])
def test_a_redirect_takes_the_token_to_no_other_server(tracker, connector, report, elsewhere, status, host):
    location = f"{elsewhere.api.replace('127.0.0.1', host)}/repos/a/b/issues/1"
    tracker.fail(Reply(status, headers={"Location": location}))
    with pytest.raises((AccessError, GoneError)):
        connector.read(report)
    assert elsewhere.requests == []


@pytest.mark.parametrize("form", ["http://{}/api/v3", "//{}/api/v3", "@{}"])
def test_a_link_header_takes_the_token_to_no_other_server(tracker, connector, report, elsewhere, form):
    link = form.format(elsewhere.url.removeprefix("http://")) + "/repos/a/b/issues/1/comments?page=2"
    bug = tracker.bug(report)
    page = [tracker.replies.comment(tracker.project, bug, bug.posts[1])]
    tracker.fail(Reply(200, page, {"Link": f'<{link}>; rel="next"'}), path="/comments")
    with pytest.raises(GoneError):
        connector.read(report)
    assert elsewhere.requests == []


# Limits and outages


def wait_after(tracker, connector, report, reply):
    tracker.fail(reply)
    with pytest.raises(RateLimitError) as caught:
        connector.read(report)
    return caught.value.wait.total_seconds()


@pytest.mark.parametrize("status", [403, 429])
def test_a_spent_quota_waits_for_its_reset_by_the_server_s_clock(tracker, connector, report, status):
    tracker.advance(hours=-3)
    reset = int((tracker.now + timedelta(minutes=10)).timestamp())
    spent = {"X-RateLimit-Remaining": 0, "X-RateLimit-Reset": reset}
    assert wait_after(tracker, connector, report, error(status, "API rate limit exceeded", spent)) == 601
    assert wait_after(tracker, connector, report, error(status, "Slow down", spent | {"Retry-After": 7})) == 7


def test_a_limit_that_names_no_time_waits_a_minute_and_then_longer(tracker, connector, report):
    limit = error(403, "You have exceeded a secondary rate limit.")
    waits = [wait_after(tracker, connector, report, limit) for _ in range(8)]
    assert waits == [60, 120, 240, 480, 960, 1920, 3600, 3600]
    connector.read(report)
    assert wait_after(tracker, connector, report, Reply(429)) == 60


def test_posting_too_quickly_is_a_rate_limit(tracker, connector, report):
    tracker.fail(error(422, "Validation Failed", errors=[{"message": "was submitted too quickly"}]), method="POST")
    with pytest.raises(RateLimitError):
        connector.post(report, "Summary")


def test_a_forbidden_read_is_no_rate_limit(tracker, connector, report):
    tracker.fail(error(403, "Resource protected by organization SAML enforcement.", {"X-RateLimit-Remaining": 12}))
    with pytest.raises(AccessError, match="SAML"):
        connector.read(report)


def test_a_server_that_never_answers_times_out_and_leaves_nothing_chained(tracker, connect, report):
    connector = connect(tracker, timeout=1)
    tracker.fail("hang")
    with pytest.raises(UnavailableError, match="Timeout") as caught:
        connector.read(report)
    assert caught.value.__context__ is None


@pytest.mark.parametrize("body", [b"<html>Sign in to the guest network</html>", b"", {"id": "zeppelin"}, [7]])
@pytest.mark.parametrize("path", ["/issues/1", "/comments"])
def test_a_success_that_is_not_github_s_is_a_passing_fault(tracker, connector, report, body, path):
    for call in (lambda: connector.read(report), lambda: connector.post(report, "Summary")):
        tracker.fail(Reply(200, body), path=path)
        with pytest.raises(UnavailableError, match="did not answer as GitHub"):
            call()
