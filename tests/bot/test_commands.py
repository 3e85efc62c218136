import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.parse import Command, commands_in, count_replies, to_summarize
from tests.bot.harness import make_thread


def verbs(body, handle="summary-bot"):
    return [command.verb for command in commands_in(body, handle).values()]


def with_replies(*bodies):
    thread = make_thread(len(bodies))
    replies = [each.model_copy(update={"body": body}) for each, body in zip(thread.comments[1:], bodies, strict=True)]
    return thread.model_copy(update={"comments": (thread.comments[0], *replies)})


@pytest.mark.parametrize(
    "body",
    [
        "/summarize",
        "/SUMMARISE",
        "/summarize\r\nThanks",
        "Long one.\r/summarize please!",
        " /summarize. ",
        "/summarize\N{NO-BREAK SPACE}",
        "@Summary-Bot summarize",
        "@summary-bot, summarise this",
        "@summary-bot /summarize",
        "> an old remark\n/summarize",
        "```\ncode\n```\n/summarize",
        "Use `<pre>` here.\n/summarize",
        "<!-- hint -->\n/summarize",
        '<img src="a.png">\n/summarize',
        "/summarize\n---",
    ],
)
def test_a_command_is_found_as_people_type_it(body):
    assert verbs(body) == ["refresh"]


@pytest.mark.parametrize(
    "body",
    [
        "Try /summarize",
        "> /summarize",
        "- /summarize",
        "`/summarize`",
        "`a span\n/summarize\nof code`",
        "```\n/summarize\n```",
        "~~~\n```\n/summarize",
        "- step\n  ```\n  /summarize\n  ```",
        "    /summarize",
        "<!--\n\n/summarize\n\n-->",
        "<blockquote>\n\n/summarize\n\n</blockquote>",
        "<pre>\n/summarize\n</pre>",
        "/summarize-issue",
        "/summarize.py failed",
        "/summarize/main.c:12",
        "@summary-bot2 summarize",
        "@someone summarize",
    ],
)
def test_a_mention_of_the_command_is_none(body):
    assert verbs(body) == []


@pytest.mark.parametrize(
    "body",
    [
        "/sumarize",
        "/summary",
        "/summarizer",
        "/summarize of",
        "/summarize dorp 3",
        "/summarize pn fix",
        "/summarize stop",
    ],
)
def test_a_near_miss_is_told_apart(body):
    assert verbs(body) == ["unknown"]


@pytest.mark.parametrize("rest", ["please", "pls", "this", "now", "it for me", "of the above", "in English", "again"])
def test_other_words_after_the_command_are_no_near_miss(rest):
    assert verbs(f"/summarize {rest}") == ["refresh"]


@pytest.mark.parametrize(
    "body",
    [
        "> Use it.\n\n/summarize drop",
        "> Other words.\n\nHm.\n\n>Use it.\r\n/summarize drop",
        "(In reply to Ana from comment #3)\n> Use it.\n\n\n/summarize drop",
    ],
)
def test_a_command_takes_the_quote_right_above_it_out_of_the_thread(body):
    assert list(commands_in(body).values()) == [Command("drop", quote="Use it.")]
    assert not [
        each for each in to_summarize(with_replies(body)).comments if "Use it" in each.body or "Ana" in each.body
    ]


def test_a_tag_that_opens_in_a_quote_hides_no_command():
    assert verbs("> <pre>\n> make\n\n/summarize drop") == ["drop"]


def test_an_app_is_addressed_with_or_without_its_suffix():
    assert verbs("@brief summarize off\n@brief[bot] summarize on", "brief[bot]") == ["off", "on"]


def test_verbs_and_their_targets_are_read_by_line():
    found = commands_in("Hello\n/summarize Short.\n/summarize pin 3 4\n/summarize off, this is noise")
    assert found == {1: Command("short"), 2: Command("pin", ("3", "4")), 3: Command("off")}


def test_a_comment_with_a_command_is_read_but_not_counted():
    thread = with_replies("/summarize", "It is the lock.\n/summarize long", "Me too.")
    assert [each.body.strip() for each in to_summarize(thread).comments[1:]] == ["It is the lock.", "Me too."]
    assert count_replies(thread) == 1


PIECES = [
    "/summarize",
    "@bot summarise",
    " off",
    "\n",
    "\r\n",
    "\r",
    "`",
    "```",
    "> ",
    "- ",
    "    ",
    "<!--",
    "-->",
    "x",
]


@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=3)).map("".join))
def test_taking_commands_out_loses_no_other_line(body):
    lines = body.replace("\r\n", "\n").replace("\r", "\n").split("\n")
    others = [line for at, line in enumerate(lines) if at not in commands_in(body, "bot")]
    kept = " ".join(each.body for each in to_summarize(with_replies(body), "bot").comments[1:])
    assert kept.split() == " ".join(others).split()
