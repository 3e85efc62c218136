import pytest

from summarizer.bugsum.lexicon import LENGTH, PAD, Lexicon
from summarizer.bugsum.text import content, stem, tokenize


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Call system.reboot()", "call system reboot"),
        ("XMLParser sets max_tabsUndo", "xml parser sets max tabs undo"),
        ("It didn't work, i didn ' t try, and won’t", "it did not work i did not try and will not"),
        ("Cannot open https://example.org/a?b=1 in 2.4.1", "can not open url in 0"),
        ("+1 since a1b2c3d4e5!", "+1 since 0 !"),
        ("Größe", "größe"),
    ],
)
def test_software_text_falls_into_words(text, words):
    assert tokenize(text) == words.split()


def test_words_are_stemmed_as_porter_does_and_stop_words_go():
    [stems] = stem(["This was generalizing the ponies"])
    assert content(stems) == ("gener", "poni")


def test_tf_idf_is_frequency_in_the_report_times_rarity_among_reports():
    lexicon = Lexicon.count([[("bug", "lock"), ("lock",)], [("bug",)], [("bug",)], [("bug", "lock")]], size=5)
    scores = lexicon.tf_idf([("bug", "lock"), ("lock", "lock", "fsync", "fsync")])
    assert scores == pytest.approx({"bug": 0, "lock": 3 / 5, "fsync": 4 / 5})


def test_unknown_words_get_rows_apart_from_known_ones_and_from_padding():
    lexicon = Lexicon({"bug": 1}, 1)
    rows = lexicon.rows(("bug", *(f"word{at}" for at in range(50))))
    assert len(rows) == LENGTH
    assert all(PAD < row < rows[0] < len(lexicon) for row in rows[1:])
