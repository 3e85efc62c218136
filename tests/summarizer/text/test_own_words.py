"""The author's own words are read wherever they stand, and nobody else's."""

import pytest

from summarizer.text.posts import read_posts
from tests.summarizer.threads import thread_of


def said(*bodies, tracker="github", **last):
    posts = [(f"user{at}", body) for at, body in enumerate(bodies)]
    thread = thread_of(*posts[:-1], (*posts[-1], last), tracker=tracker)
    return [unit.text for post in read_posts(thread) if post.comment.number == len(bodies) - 1 for unit in post.units]


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("> [!NOTE]\n> Turn sync off.", ["Turn sync off."]),
        ("> **Note**\n> Turn sync off.", ["Turn sync off."]),
        ("Mine says\n> fatal: unable to lock the index", ["Mine says", "fatal: unable to lock the index"]),
        (
            "<details open>\n<summary>More</summary>\nTurn sync off.\n```\nx = 1\n```\n</details>",
            ["Turn sync off.", "x = 1"],
        ),
        ("### Solution: turn sync off", ["Solution: turn sync off"]),
        ("**This was resolved in 4.1**", ["**This was resolved in 4.1**"]),
        ("Here is what the tool writes:\n```\nx = 1\n```", ["Here is what the tool writes:", "x = 1"]),
        ("From: the logs it is the lock.\nSo turn sync off.", ["From: the logs it is the lock.", "So turn sync off."]),
        ("Reported by Ana, and it is the same bug.", ["Reported by Ana, and it is the same bug."]),
    ],
)
def test_own_words_are_read(body, expected):
    assert said("It hangs.", body) == expected


@pytest.mark.parametrize("tracker", ["github", "launchpad"])
@pytest.mark.parametrize(
    "rest",
    [
        "________________________________\nVon: Ben\nGesendet: Montag\nAn: Ana\nBetreff: AW: Hang\n\nIt works now.",
        "**From:** Ben\n**Date:** Monday\n**Subject:** Re: Hang\n\nIt works now.",
        "On Mon, 3 Mar 2025 at 09:00, Ben wrote:\n\nIt works now.",
        "Le lun. 3 mars 2025, Ben\n<b@example.org> a écrit :\n\nIt works now.",
        "---------- Forwarded message ---------\nIt works now.",
        "Envoyé de mon iPad",
        "Von meinem iPhone gesendet",
        "Sent from Yahoo Mail on Android",
        "Kind regards,\nAna Berg\nHead of Testing\nAcme Ltd",
        "> It hangs with Error 5.",
        "> The manual says to turn sync off.",
        "Ben wrote:\n> Error: no such file",
        "- [ ] It works now.",
        '1. Click on "..."\n2. See error',
        "[Please describe what you expected]",
        "Fill in the following items before you submit\n(we answer when we can):",
        "OS: [e.g. Windows 11]",
        "_Originally posted by @ben in #12_",
    ],
)
def test_other_peoples_words_are_not(rest, tracker):
    assert said("It hangs with Error 5.", f"No luck yet.\n\n{rest}", tracker=tracker) == ["No luck yet."]


def test_a_thread_that_was_imported_in_blockquotes_is_read_but_not_a_quote_within_it():
    first = "_Originally reported by **ana** at the old site_\n\n> It hangs."
    assert said(first) == ["It hangs."]
    assert said(first, "> > It hangs.\n>\n> Turn sync off.") == ["Turn sync off."]
    assert said("It hangs.", "> Turn sync off.") == []


@pytest.mark.parametrize(
    ("body", "bot"),
    [
        ("This issue is stale because it has been open 30 days. Remove the label or comment.", True),
        ("Closing due to a long period of inactivity.", True),
        ("[Expired for Editor because there has been no activity for 60 days.]", True),
        ("This issue has been automatically marked as stale. Thank you for your contributions.", False),
    ],
)
def test_a_stale_bots_boilerplate_says_nothing(body, bot):
    assert said("It hangs.", body, bot=bot) == []
    assert said("It hangs.", "The lock is stale because the process died.", bot=bot)


def test_a_wrapped_field_of_a_form_is_not_the_reporters():
    assert said("- Description of the problem (with all\n  that we need):\n  The editor hangs.") == [
        "The editor hangs."
    ]


def test_a_wrapped_line_of_a_shell_trace_is_no_sentence():
    trace = "++ die 'The disk is not one that\nwe can use.'\n++ exit\\_code=1"
    assert said("It hangs.", f"Here it stops.\n\n{trace}") == ["Here it stops.", trace]


@pytest.mark.parametrize(
    "paste",
    [
        "box1> grep -l lock *.c\nsave.c\nCommitted revision 9.",
        "% Take the lock first, so that\n% it is held\nx = lock(f);",
        "figure\ncfg = [];\nplot(cfg)",
    ],
)
def test_unfenced_code_and_output_stay_one_snippet(paste):
    assert said("It hangs.", f"I did this.\n\n{paste}\n\nIt hung.", tracker="bugzilla") == [
        "I did this.",
        paste,
        "It hung.",
    ]


def test_a_pasted_mail_is_read_only_as_a_report():
    mail = "On 5 Apr 2013, at 15:09, Ben Roe wrote:\n\nThe editor hangs."
    assert (said(mail, tracker="bugzilla"), said("It is slow.", mail, tracker="bugzilla")) == (
        ["The editor hangs."],
        [],
    )
