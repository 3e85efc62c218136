from datetime import timedelta
from pathlib import Path

import pytest
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat

from connectors.errors import AccessError, UnavailableError
from summarizer.errors import InputError
from tests.connectors.threads import Poller, make_thread
from tests.servers.github import error


def renewals(tracker):
    return [request.path.split("/")[-2] for request in tracker.requests if request.path.endswith("/access_tokens")]


def test_a_token_s_login_is_learned(tracker, connect):
    tracker.bot = "Summary-Bot"
    connector = connect(tracker, login=None)
    assert (connector.login, connector.handle) == ("summary-bot", "Summary-Bot")


def test_a_login_that_is_not_the_token_s_is_refused(tracker, connect):
    with pytest.raises(AccessError, match="belong to summary-bot"):
        connect(tracker, login="someone-else")


@pytest.mark.parametrize(
    ("token", "kind"), [("", InputError), ("ghp_a\nb", InputError), ("ghp_a…", InputError), ("ghp_bad", AccessError)]
)
def test_a_bad_token_is_named_by_its_variable_and_never_shown(tracker, connect, monkeypatch, token, kind):
    monkeypatch.setenv("OTHER_TOKEN", token)
    with pytest.raises(kind, match="OTHER_TOKEN") as caught:
        connect(tracker, token_env="OTHER_TOKEN")
    assert "ghp_" not in str(caught.value)


def test_a_revoked_token_stops_the_tracker(tracker, connector, report):
    tracker.tokens.clear()
    for call in (Poller(tracker, connector), lambda: connector.read(report), lambda: connector.post(report, "x")):
        with pytest.raises(AccessError, match="Bad credentials"):
            call()


def test_a_url_that_is_not_the_api_root_is_explained(tracker, connect):
    with pytest.raises(AccessError, match="/api/v3"):
        connect(tracker, url=tracker.url)


@pytest.mark.parametrize("bot", ["github-actions[bot]", "brief[bot]"])
@pytest.mark.parametrize("configured", [True, False])
def test_an_installation_s_token_finds_its_own_comments(tracker, connect, report, bot, configured):
    tracker.tokens[tracker.token], tracker.bot = "installation", bot
    connector = connect(tracker, login=bot if configured else None)
    comment = connector.post(report, "Summary")
    found = connector.read(report)
    assert [own.id for own in found.own] == [comment]
    assert found.thread.comments[-1].bot
    assert connector.handle == bot.removesuffix("[bot]")


def test_a_token_that_cannot_say_who_it_is_is_taken_for_that_of_actions(tracker, connect):
    tracker.tokens[tracker.token] = "installation"
    tracker.fail(error(404, "Not Found"), path="graphql")
    assert connect(tracker, login=None).login == "github-actions[bot]"


def test_a_comment_that_appears_under_another_login_is_taken_back(tracker, connect, report):
    tracker.tokens[tracker.token], tracker.bot = "installation", "brief[bot]"
    with pytest.raises(AccessError, match=r'login = "brief\[bot\]"'):
        connect(tracker, login="github-actions[bot]").post(report, "Summary")
    assert tracker.bot_comments(report) == []


def test_an_app_writes_as_its_slug_with_one_token_for_each_owner(tracker, connect, app):
    tracker.installed.append("other")
    reports = [tracker.load(make_thread(), project) for project in ("acme/editor", "acme/shell", "other/tool")]
    connector = connect(tracker, **app)
    assert (connector.login, connector.handle) == ("brief[bot]", "Brief")
    for report in reports:
        assert connector.post(report, "Summary") == connector.read(report).own[0].id
    assert renewals(tracker) == ["1", "2"]


def test_an_app_s_key_may_come_from_the_environment(tracker, connect, app, monkeypatch):
    monkeypatch.setenv("APP_KEY", Path(app.pop("private_key_file")).read_text())
    assert connect(tracker, **app, private_key_env="APP_KEY").login == "brief[bot]"


def test_an_app_s_token_is_renewed_before_it_ends(tracker, connect, app, report):
    tracker.token_life = timedelta(seconds=5)
    connect(tracker, **app).read(report)
    assert len(renewals(tracker)) == 4


def test_an_app_recovers_from_a_failed_renewal_and_a_revoked_token(tracker, connect, app, report):
    poll = Poller(tracker, connect(tracker, **app))
    tracker.fail("502", path="access_tokens")
    with pytest.raises(UnavailableError):
        poll()
    assert list(poll()) == [report]
    tracker.tokens.clear()
    with pytest.raises(AccessError):
        poll()
    assert poll() == {}


def test_an_app_that_is_not_installed_says_where(tracker, connect, app):
    tracker.installed.clear()
    with pytest.raises(AccessError, match="not installed on acme/editor"):
        Poller(tracker, connect(tracker, **app))()


def test_another_app_s_key_is_rejected(tracker, connect, app):
    tracker.app_key = None
    with pytest.raises(AccessError, match="private key"):
        connect(tracker, **app)


def test_a_file_that_is_no_private_key_is_named(tracker, connect, app):
    path = Path(app["private_key_file"])
    for content in (b"", b"\xff\xfe", tracker.app_key.public_bytes(Encoding.PEM, PublicFormat.SubjectPublicKeyInfo)):
        path.write_bytes(content)
        with pytest.raises(InputError, match=r"app\.pem holds no RSA private key"):
            connect(tracker, **app)
    path.unlink()
    with pytest.raises(InputError, match="No such file"):
        connect(tracker, **app)


@pytest.mark.parametrize(
    ("role", "expected"),
    [("admin", True), ("maintain", True), ("write", True), ("triage", True), ("read", False), ("none", False)],
)
def test_permission_decides_who_maintains_whatever_the_badge(tracker, connector, report, role, expected):
    tracker.roles["dee"] = role
    tracker.comment(report, "dee", "/summarize off", role=None if expected else "maintainer")
    connector.read(report)
    assert connector.is_maintainer(tracker.project, "dee") is expected


def test_an_account_that_may_not_ask_for_permissions_goes_by_badges(tracker, connector, report):
    tracker.can_push = False
    comment = tracker.comment(report, "Dee", "/summarize off", role="maintainer")
    connector.read(report)
    assert connector.is_maintainer(tracker.project, "dee")
    assert not connector.is_maintainer(tracker.project, "ana")
    assert not connector.is_maintainer("acme/other", "dee")
    tracker.post(report, comment).role = None
    connector.read(report)
    assert not connector.is_maintainer(tracker.project, "dee")


def test_an_app_is_known_to_write_only_with_the_permission(tracker, connect, app, monkeypatch):
    assert connect(tracker, **app).check_rights(tracker.project) is None
    granted = tracker.replies._grant() | {"permissions": {"issues": "read"}}
    monkeypatch.setattr(tracker.replies, "_grant", lambda: granted)
    with pytest.raises(AccessError, match="Issues: read and write"):
        connect(tracker, **app).check_rights(tracker.project)


def test_an_app_knows_a_private_member_s_word_and_fix_for_a_maintainer_s(tracker, connect, app, report):
    def read():
        tracker.requests.clear()
        thread = connector.read(report).thread
        asked = [each.path.split("/")[-2] for each in tracker.requests if each.path.endswith("/permission")]
        return [each.role for each in (*thread.comments[-4:], *thread.events)], asked

    connector = connect(tracker, **app)
    tracker.advance()
    tracker.roles |= {"dee": "write", "eli": "read"}
    for author, badge in [("dee", "contributor"), ("eli", "contributor"), ("dee", "contributor"), ("fay", None)]:
        tracker.comment(report, author, "Fixed on main.", role=badge)
    tracker.link_fix(report, "dee")
    roles = ["maintainer", "contributor", "maintainer", None, "maintainer"]
    assert [read(), read()] == [(roles, ["dee", "eli"]), (roles, [])]
    tracker.roles["dee"] = "read"
    tracker.advance(hours=1)
    assert "maintainer" not in read()[0]
