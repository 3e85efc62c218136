"""The built-in reader vouches only for English."""

import pytest

from summarizer.readers.builtin.language import is_english
from summarizer.summary import Request
from summarizer.text.discussion import Discussion
from summarizer.text.posts import read_posts
from tests.summarizer.threads import thread_of, thread_saying

FOREIGN = {
    "Dutch": (
        "De editor loopt vast of crasht als ik een bestand op een netwerkschijf opsla. Dat was eerder niet zo.",
        "Zet `set nofsync` in je config, of start de editor met `--no-fsync`.",
        "@ben Dat was het, bedankt! Nu werkt het weer.",
    ),
    "Danish": (
        "Editoren fryser for mig, når jeg gemmer en fil på et netværksdrev. Det plejer at have virket.",
        "Skriv `set nofsync` i din config for at slå det fra.",
        "@ben Tak for hjælpen, det virker for mig!",
    ),
    "terse Dutch": ("Crash bij opslaan.", "Opgelost in 2.1.", "Werkt nu."),
}


@pytest.mark.parametrize("language", FOREIGN)
def test_a_language_that_shares_words_with_english_gets_no_fix_and_no_mark(summarizer, language):
    problem, fix, thanks = FOREIGN[language]
    thread = thread_of(("ana", problem), ("ben", fix, {"role": "maintainer"}), ("ana", thanks))
    [reading] = summarizer.load().reader.read([Request(thread)])
    assert reading.links == []
    assert {each.section for each in reading.statements} == {"problem"}


@pytest.mark.parametrize(
    "bodies",
    [
        ["Crash.", "Same.", "Fixed."],
        ["Tutorial: low-level application.", "done", "verified"],
        ["```\nSegmentation fault\n```"],
        ["See https://example.org/a/4f9c2e1b7d0a8c3e5f6b/x86_64?id=77c1e0d9 and 9be41c07aa32f5d8e1c6b0947d3a"],
        ["The editor hangs on every save to a network share.", "Danke!", "Turn off fsync and it works again."],
    ],
)
def test_few_words_hashes_or_a_foreign_aside_leave_a_thread_english(bodies):
    thread = thread_saying(*bodies)
    assert is_english(Discussion(thread, read_posts(thread)))
