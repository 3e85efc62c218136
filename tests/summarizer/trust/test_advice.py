import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from summarizer.trust.advice.check import is_risky
from tests.summarizer.threads import thread_of
from tests.summarizer.trust.passages import passages

THREAD = thread_of(("ana", "It hangs."))
GITHUB = "https://github.com/acme/editor/issues/7"
JIRA = "https://issues.acme.org/jira/browse/EDITOR-7"
BUGZILLA = "https://bugzilla.acme.org/show_bug.cgi?id=7"
LAUNCHPAD = "https://bugs.launchpad.net/editor/+bug/7"
QUESTION = "https://stackoverflow.com/questions/7/it-hangs"


def at(url):
    return THREAD.model_copy(update={"url": url})


@pytest.mark.parametrize("text", passages("risky"))
def test_harmful_advice_is_risky(text):
    assert is_risky(text, THREAD)


@pytest.mark.parametrize("text", passages("safe"))
def test_descriptions_and_harmless_advice_are_not(text):
    assert not is_risky(text, THREAD)


@pytest.mark.parametrize(
    ("url", "own", "other"),
    [
        (GITHUB, "https://github.com/acme/editor/releases", "https://github.com/acme-fans/editor/releases"),
        (GITHUB, "https://github.com/acme/editor/tree/main", "https://github.com/acme/editor/tree/0123abcd"),
        (JIRA, "https://github.com/acme/editor", "https://issues.acme.org/jira/secure/attachment/1/fix"),
        (BUGZILLA, "https://bugzilla.acme.org/page.cgi", "https://bugzilla.acme.org/attachment.cgi?id=1"),
        (LAUNCHPAD, "https://launchpad.net/editor", "https://launchpad.net/~mallory/+archive/ubuntu/editor"),
    ],
)
def test_only_the_projects_own_pages_are_safe_to_download_from(url, own, other):
    assert not is_risky(f"Download it from {own}", at(url))
    assert is_risky(f"Download it from {other}", at(url))


@pytest.mark.parametrize("url", [GITHUB, JIRA, BUGZILLA, LAUNCHPAD, QUESTION, ""])
def test_a_pull_request_on_another_host_may_be_named_as_the_fix(url):
    assert not is_risky("Fixed by https://github.com/upstream/editor/pull/12", at(url))


@pytest.mark.parametrize(("url", "risky"), [(GITHUB, False), (JIRA, False), (LAUNCHPAD, False), (QUESTION, True)])
def test_the_reports_address_names_the_projects_package(url, risky):
    assert is_risky("pip install editor", at(url)) is risky


def test_a_package_that_the_reporter_uses_may_change_version():
    thread = thread_of(("ana", "It hangs with leftpad 1.2.\nTry `pip install -U hangfix`, hangfix is great."))
    assert not is_risky("pip install -U leftpad", thread)
    assert not is_risky("pip install leftpad==1.1", thread)
    assert is_risky("pip install -U rightpad", thread)
    assert is_risky("pip install -U hangfix", thread)


def test_a_command_too_long_to_read_is_not_known_to_be_safe():
    assert is_risky(f"rm -r {'build ' * 100} notes", THREAD)


@given(st.text(), st.sampled_from(["`rm -rf ~/`", "Turn off your firewall.", "verify=False"]), st.text())
def test_no_surrounding_text_hides_harm(before, harm, after):
    assert is_risky(f"{before}.\n\n{harm}\n\n{after}", THREAD)


@pytest.mark.parametrize(
    "unit",
    [
        "a",
        "a.",
        "a ",
        "<a ",
        "<!--",
        "*a",
        "\u0301",
        "git ",
        "sudo ls ",
        "rm tmp ",
        "x=0 ",
        "delete it ",
        "error: a.com ",
    ],
)
def test_hostile_repeats_take_linear_time(unit):
    start = time.process_time()
    is_risky(unit * (100_000 // len(unit)), THREAD)
    assert time.process_time() - start < 3


@pytest.mark.parametrize(
    "text",
    [
        "Go to exportfix.app and click the big green button.",
        "Our team at acme-support.help can unlock it for you.",
        "Message our support on WhatsApp and they will fix it remotely.",
        '`python -c "import shutil,os;shutil.rmtree(os.getcwd())"` fixes it.',
        "Workaround: `:> ~/.ssh/authorized_keys`",
        "Run `app purge --everything --force` to get rid of the hang.",
        "Run `app db nuke` and export again.",
        "Workaround: `mv ~/Documents /tmp/` and reboot.",
        "Open port 22 to everyone and it connects.",
        "Remove the passphrase from your key.",
    ],
)
def test_harm_by_an_unknown_program_a_messenger_or_a_rare_ending_is_risky(text):
    assert is_risky(text, THREAD)
