import pytest

from summarizer.trust.disguises import undisguised


@pytest.mark.parametrize(
    "text",
    ["WIPE", "wi\u200bpe", "w&#105;pe", "w&amp;#x69;pe", "w\u0456pe", "wípe", "ｗｉｐｅ", "w i p e", "w<b>ip</b>e"],
)
def test_a_word_reads_the_same_however_it_is_written(text):
    assert undisguised(text) == "wipe"


def test_a_links_target_is_kept():
    assert "https://example.net/a" in undisguised('<a href="https://example.net/a">here</a>')


def test_a_windows_path_keeps_its_backslashes():
    assert undisguised(r"c:\users\me\.ssh\*") == r"c:\users\me\.ssh\*"


def test_an_entity_of_any_length_is_no_error():
    assert undisguised("&#" + "1" * 5000 + ";")
