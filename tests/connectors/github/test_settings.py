import subprocess
import sys

import pytest
from pydantic import ValidationError

from connectors import registry
from connectors.base import ReportId
from connectors.errors import GoneError
from connectors.github.settings import GitHubSettings
from summarizer.errors import InputError


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("https://API.github.com/", "https://api.github.com"),
        ("http://github.com", "https://api.github.com"),
        ("https://git.example.org:443/api/v3/", "https://git.example.org/api/v3"),
        ("https://acme.ghe.com", "https://api.acme.ghe.com"),
    ],
)
def test_a_server_has_one_address(url, address):
    assert GitHubSettings(url=url, projects=["a/b"]).address == address


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"projects": ["editor"]}, "owner/repo"),
        ({"projects": ["acme/.."]}, "owner/repo"),
        ({"projects": ["https://github.com/acme/editor"]}, "owner/repo"),
        ({"projects": []}, "at least one"),
        ({"projects": ["acme/editor", "Acme/Editor"]}, "twice"),
        ({"projects": ["*/editor"]}, "owner/repo"),
        ({"projects": ["acme/[ab]*"]}, "owner/repo"),
        ({"projects": ["Acme/editor", "acme/*"]}, "already covers"),
        ({"exclude_projects": ["editor"]}, "owner/repo"),
        ({"exclude_projects": ["a/*"]}, "leaves nothing"),
        ({"url": "api.github.com"}, "https://"),
        ({"url": "https://me:secret@git.example.org/api/v3"}, "password"),
        ({"token_env": "ghp_" + "a" * 36}, "not the secret"),
        ({"app_id": 7}, "private_key_file"),
        ({"private_key_env": "KEY"}, "app_id"),
    ],
)
def test_a_bad_key_is_refused_with_its_fix(keys, message):
    with pytest.raises(ValidationError, match=message):
        GitHubSettings.model_validate({"projects": ["a/b"]} | keys)


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/editor.js/issues/12",
        "https://github.com/acme/editor.js/issues/12/",
        " https://www.GitHub.com/acme/editor.js/issues/12#issuecomment-99\n",
        "http://github.com/acme/editor.js/issues/12/?notification_referrer_id=x#top",
        "https://api.github.com/repos/acme/editor.js/issues/12",
        "https://redirect.github.com/acme/editor.js/issues/12#issuecomment-99",
    ],
)
def test_an_issue_s_address_is_understood_however_it_was_copied(url, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "abc")
    settings, report = GitHubSettings.for_url(url)
    assert (settings.url, settings.token_env) == ("https://api.github.com", "GITHUB_TOKEN")
    assert report == ReportId("acme/editor.js", "12")


def test_without_a_token_an_issue_is_read_anonymously(monkeypatch):
    monkeypatch.delenv("GITHUB_TOKEN", raising=False)
    assert GitHubSettings.for_url("https://github.com/a/b/issues/1")[0].token_env is None


@pytest.mark.parametrize("host", ["git.example.org", "github.com.example.org", "notgithub.com", "github.com:8443"])
def test_the_token_is_for_github_com_alone(host, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", "abc")
    settings, _ = GitHubSettings.for_url(f"https://{host}/a/b/issues/1")
    assert (settings.url, settings.token_env) == (f"https://{host}/api/v3", None)


@pytest.mark.parametrize(
    "url",
    [
        "https://github.com/acme/editor",
        "https://github.com@example.org/a/b/issues/1",
        "https://github.com:99999/a/b/issues/1",
        "https://gitlab.com/a/b/-/issues/1",
        "https://bugs.launchpad.net/acme/+bug/1",
        "acme/editor/issues/1",
    ],
)
def test_other_addresses_are_not_claimed(url):
    assert GitHubSettings.for_url(url) is None


def test_a_pull_request_s_address_is_refused_by_name():
    with pytest.raises(InputError, match="pull request"):
        GitHubSettings.for_url("https://github.com/a/b/pull/1")


def test_an_enterprise_issue_is_read_with_no_token_sent(tracker, report, monkeypatch):
    monkeypatch.setenv("GITHUB_TOKEN", tracker.token)
    settings, found = GitHubSettings.for_url(tracker.link(report) + "/#issuecomment-1")
    assert registry.connect(settings).read(found).thread.title == "Hang on save"
    assert [request.headers.get("Authorization") for request in tracker.requests] == [None] * 3
    tracker.restrict(report)
    with pytest.raises(GoneError, match="private"):
        registry.connect(settings).read(found)


def test_a_configured_server_knows_its_own_issues_only(tracker, report, elsewhere):
    settings = GitHubSettings.model_validate(tracker.table())
    assert settings.locate(tracker.link(report).replace("acme", "ACME") + "#top") == report
    assert settings.locate(tracker.link(report).replace(tracker.url, elsewhere.url)) is None
    assert settings.locate("https://github.com/acme/editor/issues/1") is None


def test_settings_and_exports_load_no_sdk():
    code = "import sys, connectors.github.settings, connectors.github.export; sys.exit('github' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
