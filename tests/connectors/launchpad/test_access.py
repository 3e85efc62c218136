"""Signing in, every error, and where the token may go."""

import logging
import tempfile
import traceback

import pytest
from pydantic import ValidationError

from connectors import registry
from connectors.base import ReportId
from connectors.errors import AccessError, GoneError, RefusedError, TrackerError, UnavailableError
from connectors.launchpad.settings import LaunchpadSettings
from summarizer.errors import InputError
from tests.connectors.threads import Poller
from tests.servers.launchpad import CREDENTIALS, SECRET, TOKEN, LaunchpadServer
from tests.servers.loopback import FAULTS, Reply


def test_the_defaults_are_production_and_a_file_beside_the_config(tmp_path):
    settings = LaunchpadSettings.model_validate({"projects": ["nova"]}, context={"folder": tmp_path})
    assert settings.address == "https://api.launchpad.net"
    assert settings.credentials_file == tmp_path / "launchpad.credentials"


@pytest.mark.parametrize("content", [None, b"", f"access_secret = {SECRET}".encode(), b"[1]\n", b"\xff\xfe["])
def test_a_missing_or_broken_file_starts_no_login(tracker, connect, content):
    tracker.credentials_file.unlink()
    if content is not None:
        tracker.credentials_file.write_bytes(content)
    with pytest.raises(InputError, match="bugbrief login launchpad") as caught:
        connect(tracker)
    assert (caught.value.__context__, tracker.requests) == (None, [])
    assert SECRET not in str(caught.value)


def test_a_file_as_windows_saves_it_signs_in(tracker, connect):
    tracker.credentials_file.write_bytes(CREDENTIALS.replace("\n", "\r\n").encode("utf-8-sig"))
    assert connect(tracker, login=None).login == "summary-bot"


def test_another_account_s_credentials_are_rejected(tracker, connect):
    assert connect(tracker, login="~Summary-Bot").login == "summary-bot"
    with pytest.raises(AccessError, match="signs in as summary-bot"):
        connect(tracker, login="ana")


def test_a_token_revoked_in_mid_run_starts_no_login_and_is_not_repeated(tracker, connector, connect, report):
    tracker.token = "another"
    tracker.requests.clear()
    for call in (lambda: connector.read(report), lambda: connector.post(report, "Hi"), lambda: connect(tracker)):
        with pytest.raises(AccessError, match="bugbrief login launchpad") as caught:
            call()
        assert TOKEN not in str(caught.value)
    assert len(tracker.requests) == 3


@pytest.mark.parametrize(
    ("reply", "error"),
    [
        (Reply(401, b"(<Bug at 0x7f>, 'newMessage', 'launchpad.Edit')"), RefusedError),
        (Reply(400, b"content: Required input is missing."), RefusedError),
        (Reply(404), GoneError),
        (Reply(503, b"", {"Retry-After": "900"}), UnavailableError),
        (Reply(200, b"<html>Back soon</html>"), UnavailableError),
        (Reply(308, b"", {"Location": "/devel/bugs/1"}), UnavailableError),
    ],
)
def test_a_failed_write_is_one_request_and_says_what_it_means(tracker, connector, report, reply, error):
    tracker.requests.clear()
    tracker.fail(reply)
    with pytest.raises(error):
        connector.post(report, "Summary")
    assert len(tracker.requests) == 1


@pytest.mark.parametrize("fault", ["502", "503"])
def test_connecting_does_not_retry(tracker, connect, fault):
    tracker.fail(fault)
    with pytest.raises(UnavailableError):
        connect(tracker)
    assert len(tracker.requests) == 1


@pytest.mark.parametrize("reply", [Reply(404), Reply(200, b"<html>Wiki</html>"), Reply(200, {"hello": 1})])
def test_an_address_with_no_launchpad_says_so(tracker, connect, reply):
    tracker.fail(reply)
    with pytest.raises(AccessError, match="not Launchpad's API"):
        connect(tracker)


def test_a_reply_of_another_shape_is_a_passing_fault_and_is_not_quoted(tracker, connector, report):
    tracker.fail(Reply(200, {"entries": [{"content": "zeppelin"}]}))
    with pytest.raises(UnavailableError) as caught:
        connector.read(report)
    assert caught.value.__context__ is None


@pytest.mark.parametrize("method", ["GET", "POST"])
def test_a_request_that_hangs_times_out_and_the_next_one_works(tracker, connect, report, method):
    connector = connect(tracker, timeout=0.5)
    tracker.fail("hang")
    with pytest.raises(UnavailableError, match="Timeout"):
        connector.read(report) if method == "GET" else connector.post(report, "Summary")
    assert connector.read(report).own == ()


def test_neither_a_redirect_nor_a_link_takes_the_token_to_another_host(tracker, connector, report):
    with LaunchpadServer() as other:
        link = f"{other.api}bugs/1/messages"
        for reply in (Reply(302, b"", {"Location": link}), Reply(200, {"entries": [], "next_collection_link": link})):
            tracker.fail(reply)
            with pytest.raises(AccessError, match="not followed"):
                connector.read(report)
        assert other.requests == []


@pytest.mark.parametrize("fault", FAULTS)
def test_no_token_shows_in_an_error_its_chain_or_a_debug_log(tracker, connector, report, fault, caplog):
    caplog.set_level(logging.DEBUG)
    tracker.fail(fault)
    with pytest.raises(TrackerError) as caught:
        connector.post(report, "Summary")
    shown = "".join(traceback.format_exception(caught.value)) + caplog.text
    assert caught.value.__context__ is None
    assert TOKEN not in shown
    assert SECRET not in shown


def test_nothing_is_cached_on_disk(tracker, connect, report, tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    monkeypatch.chdir(tmp_path)
    tracker.restrict(report)
    assert connect(tracker).read(report).thread.restricted
    assert list(tmp_path.iterdir()) == []


def test_a_url_is_read_anonymously_if_the_bug_is_public(tracker, report, monkeypatch):
    monkeypatch.chdir(tracker.credentials_file.parent)
    settings, found = LaunchpadSettings.for_url(f"{tracker.url}/elsewhere/+bug/{report.number}/")
    connector = registry.connect(settings)
    assert len(connector.read(found).thread.comments) == 4
    tracker.restrict(report)
    with pytest.raises(GoneError):
        connector.read(found)
    assert not [request for request in tracker.requests if TOKEN in str(request.headers)]


@pytest.mark.parametrize(
    ("url", "project"),
    [
        ("https://bugs.launchpad.net/nova/+bug/12", "nova"),
        ("https://bugs.launchpad.net/nova/%2Bbug/12/#top", "nova"),
        ("https://bugs.launchpad.net/nova/yoga/+bug/12/comments/3", "nova"),
        ("https://bugs.launchpad.net/ubuntu/noble/+source/gtk+3.0/+bug/12?comments=all", "ubuntu/+source/gtk+3.0"),
        ("https://launchpad.net/bugs/12", ""),
    ],
)
def test_every_spelling_of_a_bug_s_url_names_its_report(url, project):
    settings, report = LaunchpadSettings.for_url(url)
    assert (settings.address, report) == ("https://api.launchpad.net", ReportId(project, "12"))
    assert LaunchpadSettings(projects=["nova", "ubuntu/gtk+3.0"]).locate(url) == report
    assert LaunchpadSettings(projects=["nova"], url="https://staging.launchpad.net").locate(url) is None


@pytest.mark.parametrize("url", ["nova/+bug/1", "https://a.org/bugs/1", "https://launchpad.net/nova", "http://[/"])
def test_other_urls_are_not_launchpad_s(url):
    assert LaunchpadSettings.for_url(url) is None


@pytest.mark.parametrize("host", ["launchpad.net", "bugs.launchpad.net/", "API.launchpad.net/devel/"])
def test_a_site_has_one_address(host):
    assert LaunchpadSettings(url=f"https://{host}", projects=["nova"]).address == "https://api.launchpad.net"


@pytest.mark.parametrize("project", ["", "../people", "nova?ws.op=x", "a/b/c"])
def test_a_target_s_name_cannot_change_the_query(project):
    with pytest.raises(ValidationError, match="is no bug target"):
        LaunchpadSettings(projects=[project])


@pytest.mark.parametrize(
    ("project", "advice"), [("typo", "no bug target"), ("suite", "List its members"), ("old", 'now called "acme"')]
)
def test_a_target_that_cannot_be_served_is_named(tracker, connector, project, advice):
    tracker.project_groups.add("suite")
    tracker.aliases["old"] = "acme"
    poll = Poller(tracker, connector)
    poll.project = project
    with pytest.raises(AccessError, match=advice):
        poll()
