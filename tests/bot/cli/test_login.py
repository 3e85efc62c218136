"""`bugbrief login launchpad`, against the local Launchpad."""

import pytest
from typer.testing import CliRunner

from bot.cli import app
from connectors import registry
from connectors.errors import AccessError, UnavailableError
from connectors.launchpad.settings import LaunchpadSettings
from summarizer.errors import InputError
from tests.servers.launchpad import SECRET, LaunchpadServer


@pytest.fixture
def tracker(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with LaunchpadServer() as server:
        yield server


def log_in(tracker, *options):
    arguments = ["login", "launchpad", "--url", tracker.url, *options]
    return CliRunner().invoke(app, arguments, input="\n", catch_exceptions=False).output


def test_the_saved_file_is_private_and_is_where_the_bot_looks_by_default(tracker, tmp_path):
    output = log_in(tracker)
    assert f"{tracker.url}/+authorize-token?oauth_token=asked&allow_permission=WRITE_PUBLIC\n" in output
    assert SECRET not in output
    assert (tmp_path / "launchpad.credentials").stat().st_mode & 0o777 == 0o600
    assert registry.connect(LaunchpadSettings(url=tracker.url, projects=["acme"])).login == tracker.bot


def test_private_data_is_asked_for_only_on_request(tracker):
    assert "allow_permission=WRITE_PRIVATE\n" in log_in(tracker, "--private")


def test_a_file_is_replaced_only_with_force(tracker, tmp_path):
    file = tmp_path / "token"
    file.write_text("precious")
    with pytest.raises(InputError, match="--force"):
        log_in(tracker, "--file", "token")
    assert file.read_text() == "precious"
    log_in(tracker, "--file", "token", "--force")
    assert (SECRET in file.read_text(), file.stat().st_mode & 0o777) == (True, 0o600)


def test_a_missing_folder_is_named_before_anyone_opens_a_browser(tracker):
    with pytest.raises(InputError, match="Cannot write"):
        log_in(tracker, "--file", "nowhere/token")
    assert tracker.requests == []


@pytest.mark.parametrize(("decision", "cause"), [("deny", "declined"), (None, "not been granted")])
def test_without_approval_nothing_is_saved(tracker, tmp_path, decision, cause):
    tracker.decision = decision
    with pytest.raises(AccessError, match=cause):
        log_in(tracker)
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize("fault", ["503", "drop", "hang"])
def test_an_outage_is_one_clear_error(tracker, monkeypatch, fault):
    monkeypatch.setattr("connectors.launchpad.credentials._TIMEOUT", 0.2)
    tracker.chaos = lambda request: fault
    with pytest.raises(UnavailableError):
        log_in(tracker)
