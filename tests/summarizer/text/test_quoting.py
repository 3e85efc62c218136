import pytest

from summarizer.text.quoting import Quotation
from tests.summarizer.text.passages import passage, passages_of, rendered, shown

SCRIPT = "".join(f"step {at} &&\n" for at in range(30))
TRACE = "".join(f'  File "a.py", line {at}, in go\n' for at in range(9))
TABLE = "| Version | Save |\n|---|---|\n| 3.1 | 1 s |\n| 3.2 | 60 s |"


def quoted(body, words, **options):
    found = passage(body, words, **options)
    return found and found.quotation


def test_a_lead_in_keeps_its_fenced_snippet():
    body = "Try this:\n```vim\nset nofsync\n```"
    assert quoted(body + "\nThanks", "Try") == quoted(body, "nofsync") == Quotation("text", body)


def test_unfenced_code_is_marked_by_its_offsets():
    assert quoted("Try this:\n  sync = false;", "Try") == Quotation("text", "Try this:\n  sync = false;", 10)
    assert quoted("Put\nsync = false;\nin the file.", "Put").snippets == ((4, 17),)


def test_a_snippet_keeps_its_shape():
    assert quoted("```\n    if a:\n        b()\n```", "if a") == Quotation("code", "if a:\n    b()")


@pytest.mark.parametrize(
    ("body", "words", "expected"),
    [
        (f"Run this:\n```sh\n{SCRIPT}```", "step 14", r"Run this: \[…\] · *Code in the comment*"),
        (f"```sh\n{SCRIPT}```", "step 29", "*Code in the comment*"),
        (f"Timings:\n\n{TABLE}", "Timings", "Timings:\n  ```\n  " + TABLE.replace("\n", "\n  ") + "\n  ```"),
        (f"Timings:\n\n{TABLE}" + "\n| 4 | 2 s |" * 20, "Version", r"Timings: \[…\] · *Table in the comment*"),
        (
            "It looks like this:\n\n![shot](https://example.org/a.png)",
            "looks",
            "It looks like this: · *Image in the comment*",
        ),
        ("Run:\n\nmake clean all\nmake install", "Run", "Run:\n  ```\n  make clean all\n  make install\n  ```"),
        ("Do both:\n```\na\n```\n```\nb\n```", "Do both", "Do both:\n  ```\n  a\n  ```\n  ```\n  b\n  ```"),
        (
            f"It dies with:\n```\nTraceback (most recent call last):\n{TRACE}KeyError: 'size'\n```",
            "dies",
            "It dies with:\n  ```\n  […]\n  KeyError: 'size'\n  ```",
        ),
    ],
)
def test_code_and_tables_are_shown_whole_or_pointed_at(body, words, expected):
    assert shown(body, words) == expected


def test_a_patch_in_plain_text_is_never_shown_in_part():
    hunk = "@@ -1,3 +1,3 @@\n the old comment is kept\n- open the file\n+ open it safely\n\n"
    body = "This fixes it:\n\ndiff --git a/x b/x\n" + hunk
    assert shown(body, "safely", "bugzilla").count("\n  ") == 7
    assert shown(body + hunk * 9, "safely", "bugzilla") == r"This fixes it: \[…\] · *Code in the comment*"


def test_a_sentence_that_is_too_long_for_a_line_is_not_cut():
    assert quoted("It is " + "very " * 100 + "slow, but not here.", "It") is None
    assert quoted("x" * 5000, "x") is None


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("Write to ana@example.org about it.", "Write"),
        ("Log in with password:\n\nhunter2x", "hunter"),
        ("-----BEGIN RSA PRIVATE KEY-----\n\nThe tail\n\n-----END RSA PRIVATE KEY-----", "tail"),
    ],
)
def test_a_secret_is_never_quoted(body, words):
    assert quoted(body, words) is None


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("It cannot open /home/zoe/notes.txt here.", "It cannot open /home/[…]/notes.txt here."),
        ("It cannot reach 93.184.216.34 or 10.0.0.7.", "It cannot reach […] or 10.0.0.7."),
        ("It prints:\n```\nC:\\Users\\Zoe\\a.log\n```", "It prints:\n```\nC:\\Users\\[…]\\a.log\n```"),
    ],
)
def test_a_users_name_and_a_public_address_are_masked(body, text):
    assert quoted(body, "It").text == text


@pytest.mark.parametrize(
    ("body", "words", "expected"),
    [
        ("**It hangs. Every time.** Odd.", "Every", "It hangs. Every time."),
        ("*" + "It is slow. " * 30 + "It hangs.*", "hangs", "It is slow. It is slow. It hangs."),
        ("## Fixed in 3.3", "Fixed", "Fixed in 3.3"),
        ("- [x] Saving freezes it\n- [ ] It crashes", "Saving", "Saving freezes it"),
        (
            "See [the patch][p] for a fix.\n\n[p]: https://example.org/4",
            "See",
            "See the patch (<https://example.org/4>) for a fix.",
        ),
        (
            'Apply <a href="https://example.org/4">my patch</a> first.',
            "Apply",
            "Apply my patch (<https://example.org/4>) first.",
        ),
        ("Reboot helps.[^a] Odd.\n\n[^a]: Not on Windows.", "Reboot", r"Reboot helps. \[…\] Note: Not on Windows."),
        ("> [!TIP]\n> Turn sync off, and\n> restart.\n> ```\n> sync = 0\n> ```", "sync = 0", "`sync = 0`"),
        (
            "> [!TIP]\n> Turn sync off, and\n> then run:\n> ```\n> a\n>  b\n> ```",
            "Turn",
            "Turn sync off, and then run:\n  ```\n  a\n   b\n  ```",
        ),
        ("<details>\n<summary>Fix</summary>\n<p>Turn sync off.</p></details>", "Turn", "Turn sync off."),
        (
            "After the header is written the tape does not stand exactly at block\n20. Odd.",
            "After",
            "After the header is written the tape does not stand exactly at block 20.",
        ),
        ("src/io.c:12 is where the lock is taken.", "lock", "src/io.c:12 is where the lock is taken."),
    ],
)
def test_no_markup_debris_is_left(body, words, expected):
    assert shown(body, words) == expected


@pytest.mark.parametrize(
    ("body", "label"),
    [
        ("1. Open a file\n2. Press Save", "*Steps*"),
        ("1. Use a lock, or\n2. Use a queue", "*List*"),
        ("1. Open files are slow\n2. The lock is kept\n3. The log is full", "*List*"),
    ],
)
def test_only_steps_are_headed_steps(body, label):
    thread, units, passages = passages_of(body)
    assert rendered(passages.of(range(len(units))), thread).startswith(label)


def test_a_nested_list_stays_nested():
    body = "Do this:\n1. Open it\n   - from the menu\n2. Save it"
    assert shown(body, "Do this") == "Do this:\n  1. Open it\n     - from the menu\n  2. Save it"


OUTPUT = "".join(f"checking part {at} of the disk\n" for at in range(30))


@pytest.mark.parametrize(
    ("lead", "row", "is_shown"),
    [
        ("I get this error:", "ERROR: the index cannot be locked", True),
        ("It fails with:", "2024-03-01 10:00:02 LockError: the index cannot be locked", True),
        ("It fails with:", 'echo "ERROR: the index cannot be locked"', False),
        ("It fails with:", "error: return -1;", False),
        ("It fails with:", "WARNING: failed to reach the update server", False),
        ("To avoid the error, use this config:", "error: ignore and continue", False),
        ("This patch fixes the crash:", " error: expected one of two things", False),
        ("Run all of this:", "ERROR: the index cannot be locked", False),
    ],
)
def test_of_a_long_output_only_a_row_that_is_plainly_its_error_is_shown(lead, row, is_shown):
    found = shown(f"{lead}\n```\n{OUTPUT}{row}\n{OUTPUT}```", lead)
    assert (row in found, "in the comment" in found) == (is_shown, not is_shown)


def test_a_warning_does_not_stand_for_a_log():
    log = "2024-03-01 10:00:01 WARNING: failed to reach the update server\n" + "2024-03-01 10:00:02 saving\n" * 30
    assert shown(f"It stops after:\n```\n{log}```", "stops") == r"It stops after: \[…\] · *Log in the comment*"


def test_a_name_on_a_line_of_its_own_stays_with_what_is_said_to_it():
    assert shown("@ana  \nplease retry  \nwith the new build.", "retry") == "`@ana` please retry with the new build."


def test_a_notice_between_stars_is_no_list_item():
    body = "I filed it again.\n\n*** This bug has been marked as a duplicate of bug 17 ***"
    thread, units, passages = passages_of(body, "bugzilla")
    assert "- This" not in rendered(passages.of(range(len(units))), thread, "status")
