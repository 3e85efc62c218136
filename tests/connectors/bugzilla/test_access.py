"""Signing in, every error, and where the key and the login may go."""

import logging
import traceback
from datetime import timedelta

import pytest
from pydantic import ValidationError

from connectors import registry
from connectors.base import ReportId
from connectors.bugzilla.settings import BugzillaSettings
from connectors.errors import AccessError, GoneError, RefusedError, TrackerError, UnavailableError
from connectors.pauses import UntimedLimitError
from summarizer.errors import InputError
from tests.connectors.bugzilla.conftest import on_mozilla, on_stock
from tests.connectors.threads import Poller
from tests.servers.bugzilla import KEY, BugzillaServer, Refusal
from tests.servers.loopback import FAULTS, Reply


def read_url(url):
    settings, report = BugzillaSettings.for_url(url)
    return registry.connect(settings).read(report)


@on_stock
def test_stock_bugzilla_needs_a_login_and_is_never_asked_whoami(tracker, connect):
    with pytest.raises(InputError, match="Set `login`"):
        connect(tracker, login=None)
    assert not connect(tracker).capabilities.can_edit
    assert {request.path for request in tracker.requests} == {"/rest/version", "/rest/valid_login"}


@on_mozilla
def test_mozilla_s_fork_names_the_account_and_never_gets_the_key_in_a_url(tracker, connect, report):
    connector = connect(tracker, login=None)
    connector.edit(report, connector.post(report, "First"), "Second")
    assert (connector.login, connector.handle) == ("summary-bot@example.test", "summary-bot")
    assert not [request for request in tracker.requests if KEY in request.target]


@on_mozilla
def test_editing_is_offered_only_to_members_of_the_site_s_group(tracker, connect):
    assert connect(tracker).capabilities.can_edit
    tracker.groups = {"everyone"}
    assert not connect(tracker).capabilities.can_edit
    assert connect(tracker, edit_group="everyone").capabilities.can_edit


def test_another_account_s_key_is_rejected_without_naming_either(tracker, connect):
    with pytest.raises(AccessError, match="not that of the account") as caught:
        connect(tracker, login="ana@example.test")
    assert "@" not in str(caught.value)


def test_a_key_that_is_revoked_is_an_access_error_now_and_at_the_next_start(tracker, connector, connect, report):
    tracker.key = "another"
    for call in (lambda: connector.read(report), lambda: connector.post(report, "Hi"), lambda: connect(tracker)):
        with pytest.raises(AccessError, match="error 306"):
            call()


@pytest.mark.parametrize("key", ["", "abc\ndef", "“abcdef”"])
def test_a_missing_or_mangled_key_is_bad_input(tracker, monkeypatch, key):
    monkeypatch.setenv("BUGZILLA_API_KEY", key)
    with pytest.raises(InputError):
        registry.connect(BugzillaSettings(**tracker.table()))
    assert tracker.requests == []


@pytest.mark.parametrize(
    ("code", "error"),
    [
        (101, GoneError),
        (102, GoneError),
        (109, RefusedError),
        (113, RefusedError),
        (114, RefusedError),
        (125, RefusedError),
        (304, RefusedError),
        (32000, RefusedError),
        (306, AccessError),
        (410, AccessError),
        (68000, UnavailableError),
        (-32000, UnavailableError),
    ],
)
def test_the_body_s_code_decides_what_a_failed_write_means(tracker, connector, report, code, error):
    tracker.fail(Refusal(code, "It went wrong.").reply)
    with pytest.raises(error, match=f"It went wrong .Bugzilla error {code}"):
        connector.post(report, "Summary")


def test_a_bug_that_the_account_may_not_see_is_gone_although_the_status_is_401(tracker, connector, report):
    tracker.bug(report).extra["denied"] = True
    with pytest.raises(GoneError):
        connector.read(report)
    assert tracker.requests[-1].status == 401


def test_a_rate_limit_in_bugzilla_s_own_words_asks_for_a_minute_at_first(tracker, connector, report):
    tracker.fail(Refusal(32000, "You have exceeded the rate limit.").reply)
    with pytest.raises(UntimedLimitError) as caught:
        connector.read(report)
    assert caught.value.wait == timedelta(minutes=1)


@pytest.mark.parametrize("body", [b"<html>Checking your browser</html>", b"", [1], {"bugs": "none"}, {"error": 1}])
def test_a_reply_of_another_shape_is_a_passing_fault(tracker, connector, connect, report, body):
    tracker.chaos = lambda request: Reply(200, body)
    for call in (lambda: connector.read(report), lambda: connector.post(report, "Hi"), lambda: connect(tracker)):
        with pytest.raises(UnavailableError):
            call()


def test_an_address_with_no_bugzilla_says_so(tracker, connect):
    with pytest.raises(AccessError, match="Check that `url`"):
        connect(tracker, url=f"{tracker.url}/wiki")


def test_a_request_that_hangs_times_out(tracker, connect, report):
    connector = connect(tracker, timeout=0.5)
    tracker.fail("hang")
    with pytest.raises(UnavailableError, match="Timeout"):
        connector.post(report, "Summary")
    assert connector.read(report).own == ()


@pytest.mark.parametrize("status", [301, 307])
def test_a_redirect_is_not_followed_with_the_key(tracker, connector, report, status):
    with BugzillaServer() as other:
        location = f"{other.url}/rest/bug/1/comment?Bugzilla_api_key={KEY}"
        tracker.chaos = lambda request: Reply(status, {"id": 5}, {"Location": location})
        with pytest.raises(AccessError, match=f"redirect to {other.url}. If"):
            connector.read(report)
        with pytest.raises(UnavailableError):
            connector.post(report, "Summary")
        assert other.requests == []


@pytest.mark.parametrize(
    "fault", [*FAULTS, Refusal(301, f"summary-bot@example.test, whose key is {KEY}, is disabled.").reply]
)
def test_no_key_or_login_shows_in_an_error_its_chain_or_a_debug_log(tracker, connect, fault, caplog):
    caplog.set_level(logging.DEBUG)
    tracker.fail(fault, path="whoami" if tracker.mozilla else "valid_login")
    with pytest.raises(TrackerError) as caught:
        connect(tracker)
    shown = "".join(traceback.format_exception(caught.value)) + caplog.text + repr(BugzillaSettings(**tracker.table()))
    assert caught.value.__context__ is None
    assert "/rest/version" in caplog.text
    assert KEY not in shown
    assert "example.test" not in shown


def test_a_url_is_read_without_the_key_in_the_environment(tracker, report, monkeypatch):
    monkeypatch.setenv("BUGZILLA_API_KEY", KEY)
    assert len(read_url(tracker.link(report) + "#c2").thread.comments) == 4
    assert not [request for request in tracker.requests if KEY in f"{request.target}{request.headers}"]


def test_a_url_of_a_site_that_has_moved_is_followed(tracker, report):
    with BugzillaServer() as old:
        old.chaos = lambda request: Reply(301, b"", {"Location": tracker.url + request.target})
        assert read_url(old.link(report)).thread.title == "Hang on save"


def test_a_url_that_is_not_public_says_why(tracker, report):
    tracker.restrict(report)
    with pytest.raises(GoneError, match="may not access"):
        read_url(tracker.link(report))
    tracker.login_required = True
    with pytest.raises(AccessError, match="Log in first"):
        read_url(tracker.link(report))


@pytest.mark.parametrize("tail", ["?id=12", "?id=12#c3", "?id=12/", "/?id=012", "?ctype=xml&id=12", "?id=12 \n"])
def test_every_spelling_of_a_bug_s_url_names_the_same_report(tail):
    url = f"HTTPS://Bugs.Example.org:443/bugs/show_bug.cgi{tail}"
    settings, report = BugzillaSettings.for_url(url)
    assert (settings.address, report.number) == ("https://bugs.example.org/bugs", "12")
    assert BugzillaSettings(url=settings.url, projects=["Core"]).locate(url) == ReportId("", "12")
    assert BugzillaSettings(url="https://bugs.example.org", projects=["Core"]).locate(url) is None


@pytest.mark.parametrize("url", ["show_bug.cgi?id=1", "https://a.org/show_bug.cgi?id=../1", "https://a.org/?id=1"])
def test_other_urls_are_not_bugzilla_s(url):
    assert BugzillaSettings.for_url(url) is None


@pytest.mark.parametrize("tail", ["", "/", "/rest", "/rest/", "/index.cgi", "/xmlrpc.cgi"])
def test_a_site_has_one_address(tail):
    assert BugzillaSettings(url=f"https://a.org/bugs{tail}", projects=["Core"]).address == "https://a.org/bugs"


@pytest.mark.parametrize(
    "keys",
    [
        {"url": "a.org"},
        {"url": "https://me:pw@a.org"},
        {"projects": [""]},
        {"projects": ["A", "a"]},
        {"token_env": KEY},
        {"harmless_tags": ["Spam"]},
        {"harmless_tags": "handy"},
    ],
)
def test_a_bad_table_is_rejected(keys):
    with pytest.raises(ValidationError, match=next(iter(keys))):
        BugzillaSettings(**{"url": "https://a.org", "projects": ["Core"]} | keys)


def test_a_product_that_does_not_exist_is_named(tracker, connector):
    poll = Poller(tracker, connector)
    poll.project = "Typo"
    with pytest.raises(AccessError, match='no product "Typo"'):
        poll()
