from datetime import timedelta

import pytest

from summarizer.trust.marks import may_confirm, vouches
from tests.summarizer.threads import comment


def confirms(author, *around, words="That works.", claim=None, **reply):
    return may_confirm(comment(5, author, words, **reply), words, around, comment(2, "ben", "Set it.", **claim or {}))


def test_anyone_but_its_author_or_a_bot_can_confirm_a_line():
    assert confirms("cy")
    assert not confirms("ben")
    assert not confirms("ci", bot=True)


@pytest.mark.parametrize(
    "words",
    [
        "Thanks, I'll try that.",
        "Great, will test tomorrow!",
        "Let me check.",
        "Works, but slowly.",
        "Works, you idiots.",
    ],
)
def test_a_promise_a_hedge_or_an_insult_confirms_nothing(words):
    assert not confirms("cy", words=words)


@pytest.mark.parametrize(
    "failure",
    [
        "It doesn't seem to help.",
        "No luck.",
        "It still hangs.",
        "Same error as before.",
        "That made no difference.",
        "The freeze is back.",
    ],
)
def test_a_reply_that_reports_a_failure_confirms_nothing_however_it_opens(failure):
    assert not confirms("cy", failure, words="Confirmed.")
    assert not confirms("cy", words=f"Yes, tested: {failure}")


@pytest.mark.parametrize(
    "words", ["I had the same error, and this fixed it.", "It no longer hangs.", "It does not crash now."]
)
def test_the_end_of_a_failure_is_no_failure(words):
    assert confirms("cy", words=words)


def test_a_confirmation_older_than_the_claims_last_edit_does_not_count():
    replied = comment(5, "cy", "").created
    assert not confirms("cy", claim={"edited": replied + timedelta(seconds=1)})
    assert confirms("cy", claim={"edited": replied - timedelta(seconds=1)})


@pytest.mark.parametrize(
    ("words", "role", "expected"),
    [
        ("Yes, that works.", "maintainer", True),
        ("Yes, that works.", "contributor", False),
        ("Thanks for the log.", "maintainer", False),
        ("That is not safe.", "maintainer", False),
    ],
)
def test_only_a_maintainers_plain_yes_vouches_for_risky_advice(words, role, expected):
    assert vouches(comment(5, "mia", words, role=role), words) is expected
