"""Whichever unit a reader names, its passage keeps what the meaning hangs on."""

import pytest

from tests.summarizer.text.passages import passage, passages_of, shown


def assert_every_passage_with(words, body, needed, tracker="github"):
    """Tries each run of units, as a reader may name it, with and without widening."""
    _, units, passages = passages_of(body, tracker)
    runs = [range(start, stop) for stop in range(len(units) + 1) for start in range(stop)]
    found = [passages.of(run, widen=widen) for run in runs for widen in (False, True)]
    holding = [each for each in found if each and words in each.quotation.text]
    assert holding
    assert [each.quotation.text for each in holding if needed not in each.quotation.text] == []
    return holding


@pytest.mark.parametrize("tracker", ["github", "bugzilla"])
@pytest.mark.parametrize(
    ("body", "words", "needed"),
    [
        ("Fixed in commit\n\nhttps://example.org/c/4\n\nThanks all.", "Fixed in", "example.org"),
        ("Since\n[https://example.org/c/4](https://example.org/c/4)\nthe lock is kept.", "Since", "is kept"),
        ("The topic\n```\n/joint/state\n```\nis never published.", "topic", "never published"),
        ("The topic\n```\n/joint/state\n```\nis never published.", "never published", "topic"),
        ("With\nhttps://example.org/c/4\nI skip empty values.", "I skip", "With"),
        ("The kernel does not run, cf.\nhttps://example.org/4", "kernel", "example.org"),
        ("Because of your map\n```\na b\n```\nI think that it moved.", "Because", "it moved"),
        ("It says that tool:0.9.0. cannot be found.", "It says", "be found"),
        ("You may have to set\nUEFI\nBOOT\nand then reboot.", "UEFI", "BOOT"),
        ("Use the following setting.\n\n```\nsync = 0\n```", "following", "sync = 0"),
        ("Whatever you do, never run:\n\n    app purge --all\n", "purge", "never run"),
        ("Please don't try this at work, it wiped my notes.\n\nRun `app purge` and restart.", "purge", "wiped"),
        (
            "Run `app purge`.\n\nIt takes a minute.\n\nSo far so good.\n\nCaution: you lose all tags.",
            "purge",
            "lose all tags",
        ),
        ("Run `app purge`. Make a backup first.", "purge", "backup"),
        ("Run `app purge`.\n\nThis will erase all local drafts.", "purge", "erase"),
        ("⚠️ Careful!\nYour keys go too.\n\nRun `app purge`.", "purge", "keys go too"),
        ("Run `app purge`.\n\n> [!CAUTION]\n> Drafts go with it.", "purge", "Drafts go"),
        ("Warning: this drops the index.\n\nRun `app purge`.", "purge", "drops the index"),
        ("### Only on Windows\n\nSet `sync = 0`.", "sync", "Only on Windows"),
    ],
)
def test_a_passage_keeps_its_snippet_link_warning_and_heading(body, words, needed, tracker):
    assert_every_passage_with(words, body, needed, tracker)


@pytest.mark.parametrize(
    ("body", "needed"),
    [
        ("**Things that didn't help**\n\n- Reboot\n- Set `sync = 0`", "didn't help"),
        ("## Dead ends\n\nI wasted a day. Set `sync = 0` in the file.", "Dead ends"),
        ("What I tried so far:\n\n1. Reboot\n2. Reinstall\n3. Set `sync = 0`", "tried so far"),
        ("None of these worked.\n\n* Reboot\n* Set `sync = 0`", "None of these"),
        ("* Set `sync = 0`\n* Reboot\n\nNeither made any difference.", "Neither"),
        ("<details><summary>Old workaround</summary>\n\nSet `sync = 0`.\n</details>", "Old workaround"),
        ("I set `sync = 0` and restarted. That did not fix it.", "did not fix"),
        ("Set `sync = 0`. It is in the main file.\n\nUpdate (next day): the hang is back.", "is back"),
        ("Set `sync = 0`.\n\n**Edit:**\n\nNo luck after all.", "No luck"),
        ("Set `sync = 0`.\n\nScratch that, it was a fluke.", "Scratch that"),
        ("EDIT: what follows is wrong.\n\nHello.\n\nSet `sync = 0`.", "is wrong"),
    ],
)
def test_what_its_author_says_did_not_help_says_so_and_is_no_fix(body, needed):
    thread = passages_of(body)[0]
    assert_every_passage_with("sync = 0", body, needed)
    assert not passage(body, "sync = 0").may_stand("solution", thread, vouched=True)


@pytest.mark.parametrize(
    "body",
    [
        "Rebooting did not help, but this worked:\n```\nsync = 0\n```",
        "Rebooting did not help. Set `sync = 0` instead.",
        "Set `sync = 0`.\n\nEDIT: also works on Linux.",
        "Reboot.\n\nEDIT: that did not work. Set `sync = 0`.",
    ],
)
def test_a_fix_beside_a_failure_is_still_a_fix(body):
    assert passage(body, "sync = 0").may_stand("solution", passages_of(body)[0], vouched=False)


@pytest.mark.parametrize(
    ("body", "words", "expected"),
    [
        ("Hello. The lock is kept. That blocks the renderer.", "blocks", "The lock is kept. That blocks the renderer."),
        ("Turn sync off. However, saving gets slow. Bye.", "Turn", "Turn sync off. However, saving gets slow."),
        ("Hello. This is fixed in 3.3.", "fixed", "This is fixed in 3.3."),
        ("1. Open it\n2. Save it\n3. Wait", "Save", "*Steps*\n  1. Open it\n  2. Save it\n  3. Wait"),
        (
            "If you move\n\n/usr/bin/indexer\n\naside, it works.",
            "move",
            "If you move `/usr/bin/indexer` aside, it works.",
        ),
        ("The manual says:\n\n> Not my words.", "manual", "The manual says: · *Quotation in the comment*"),
        ("Try this:\n\n### Logs", "Try", None),
        ("You can either 1. reboot or 2. reinstall.", "either", "You can either 1. reboot or 2. reinstall."),
    ],
)
def test_a_passage_takes_in_what_makes_it_clear(body, words, expected):
    assert shown(body, words) == expected


def test_a_list_that_does_not_fit_says_that_it_goes_on():
    body = "Delete these:\n- the cache\n- the lock " + "and the lock " * 30
    assert shown(body, "Delete") == "Delete these: · *Whole list in the comment*\n  - the cache \\[…\\]"


def test_what_ought_to_happen_keeps_its_heading():
    body = "### Expected behavior\nSaves finish at once.\n### Actual behavior\nWindows freeze."
    assert shown(body, "Saves", description=True) == "Expected behavior: Saves finish at once."
    assert shown(body, "Windows", description=True) == "Windows freeze."


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("I doubt that ~~a reboot~~ the patch helps.", ["I doubt that […] the patch helps."]),
        ("It is <del>not</del> fixed now.", ["It is […] fixed now."]),
        ("~~Use 2.1, since~~ it is stable. Bye now.", ["Bye now."]),
        ("The fix is ~~to reboot.~~ Sorry for that.", ["Sorry for that."]),
        ("~~Enabling~~ Disabling sync helps.", ["Disabling sync helps."]),
        ("~~Delete ~/.cache.\n\nThen `reboot`.~~\n\nWrong thread.", ["Wrong thread."]),
        ("It hangs <!-- say when --> on save.", ["It hangs […] on save."]),
    ],
)
def test_struck_out_words_leave_no_half_sentence(body, expected):
    _, units, passages = passages_of(body)
    assert [passages.of(range(at, at + 1)).quotation.text for at in range(len(units))] == expected


def test_a_variable_is_not_the_error_of_a_log():
    rows = ["++ copy_failed=no", *["++ step=1"] * 5, "ERROR: no space left", "++ copy_failed=yes"]
    assert "  ERROR: no space left" in shown("It stops here:\n```\n" + "\n".join(rows) + "\n```", "It stops")


def test_an_announced_log_that_is_left_out_is_named():
    body = "Saving throws the following error. It began last week.\n\nERROR: no lock"
    assert shown(body, "Saving") == "Saving throws the following error. · *Log in the comment*"


def test_a_numbered_link_stays_with_its_sentence():
    body = "The steps are in [1] for now. More will come.\n\n[1] https://example.org/steps"
    assert "https://example.org/steps" in shown(body, "The steps", "bugzilla")


def test_a_limit_that_does_not_fit_leaves_a_cut_mark():
    body = f"A named pipe is enough to mend it. However, {'that fails now and then, and ' * 13}so on."
    assert shown(body, "named pipe") == "A named pipe is enough to mend it. \\[…\\]"
    assert passage(body, "named pipe").ragged


def test_rows_below_a_lead_in_do_not_end_unmarked():
    body = "Two commits brought it:\nED-31. Save in the background.\nED-32. Drop the lock."
    assert shown(body, "Two commits", "bugzilla").endswith("ED-31. Save in the background. \\[…\\]")


def test_prose_and_unfenced_code_by_turns_are_ragged():
    once = "It hangs with:\n$ edit notes.txt"
    assert not passage(once, "hangs", "bugzilla").ragged
    assert passage(f"{once}\nand then it stops at:\n$ edit --save", "hangs", "bugzilla").ragged


def test_a_fence_after_a_log_that_is_left_out_stays_a_fence():
    log = "".join(f"  at org.edit.Save.run(Save.java:{row})\n" for row in range(9))
    body = f"It is caught on this path:\n```\n{log}```\n\n```\ncatch (Busy e) {{}}\n```"
    _, units, passages = passages_of(body, "github")
    assert passages.of(range(len(units))).quotation.text.endswith("[…]\n```\ncatch (Busy e) {}\n```")


def test_a_name_that_holds_a_hash_stays_in_one_piece():
    assert "`job_200807182151_0100`" in shown("The folder of job_200807182151_0100 is lost.", "folder")


@pytest.mark.parametrize("address", ["Hi all,", "Ana,", "Ana/Ben,", "Ana, et al.,", "@ana,", "@ana @ben"])
def test_a_line_does_not_open_with_the_row_that_addresses_someone(address):
    _, units, passages = passages_of(f"{address}\n\nThe lock is freed twice.", "github")
    assert passages.of(range(len(units))).quotation.text == "The lock is freed twice."


@pytest.mark.parametrize(
    "body", ["@ana\nwill free the lock.", "On Windows,\nQt frees the lock.", "No,\nI free the lock."]
)
def test_a_first_row_that_is_part_of_the_sentence_stays(body):
    assert passage(body, "the lock").quotation.text.split() == body.split()
