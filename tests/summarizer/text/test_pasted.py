"""Code and output with no fence stay apart from the prose around them."""

import pytest

from tests.summarizer.text.passages import shown


@pytest.mark.parametrize(
    "pasted",
    [
        "cfg.method = 'fast';\nif isempty(cfg.trials)\n  cfg.trials = 'all';\nelse\n  keep = true;\nend",
        "roslaunch arm_utils arm.launch\n./walk.py turn multi",
        "SELECT name, size\nFROM parts p\nWHERE p.size > 10;",
        "for n in `seq 1 50`; do editor --save $n ; done",
        "Error [Plugin.hh:127] Failed to load plugin libedit.so:\ncannot open shared object file: No such file",
    ],
)
def test_it_is_shown_whole_as_code(pasted):
    line = shown(f"The editor stops at this point:\n{pasted}\n\nI hope that it helps.", "stops", "bugzilla")
    rows = "".join(f"  {row}\n" for row in pasted.split("\n"))
    assert line == f"The editor stops at this point:\n  ```\n{rows}  ```"


@pytest.mark.parametrize(
    "body",
    [
        "    The editor hangs on save since the change that was made in commit\n"
        "    1188d88a73e75da5c143d0dfad34e10dad0daee0. While fsync is arguably\n"
        "    not a very portable default, breaking compatibility like this is\n    even worse.",
        "To see that the editor hangs:\n1. Open a file;\n2. Close and reopen Firefox;\n3. Save it.",
        "Der Editor hangs beim Speichern\nauf Netzlaufwerken immer\nwieder komplett.",
    ],
)
def test_prose_is_not(body):
    assert "`" not in shown(body, "hangs", "bugzilla").replace("`1188d88a73e75da5c143d0dfad34e10dad0daee0`", "")


@pytest.mark.parametrize(
    ("body", "line"),
    [
        ("It hangs, see [the guide](../wiki/Saving).", "It hangs, see the guide (link in the comment)."),
        (
            "It hangs in run 5d85f584-2f9e-444e-afda-30361336a26f.",
            "It hangs in run `5d85f584-2f9e-444e-afda-30361336a26f`.",
        ),
        ("Hello,\n\nIt hangs on save.", "It hangs on save."),
        ("It hangs after a sed -i s/a/b/\n\nno bug, then.", "It hangs after a sed -i s/a/b/\n\n  no bug, then."),
        ("[**Note:** it hangs.]", "\\[Note: it hangs.\\]"),
        ("\x1b[31mIt hangs\x1b[0m on every save.", "It hangs on every save."),
        ("It hangs with:\n\n`open a.txt`  \n`save a.txt`", "It hangs with: `open a.txt`\n\n  `save a.txt`"),
    ],
)
def test_markup_leaves_no_debris_and_loses_nothing(body, line):
    assert shown(body, "hangs") == line


def test_numbered_steps_stay_out_of_their_commands():
    body = "1. Created a server:\n   $ nova boot vm\n2. Suspended the server:\n   $ nova suspend vm"
    assert shown(body, "Suspended", "launchpad") == "Suspended the server:\n  ```\n  $ nova suspend vm\n  ```"


def test_a_note_below_a_snippet_stays_with_it():
    assert "other packages" in shown("Pin it:\n```\npin = 77\n```\nNote this stops other packages too.", "Pin it")


def test_a_description_that_answers_quotes_owns_none_of_them():
    body = "(In reply to Ben from comment #4)\n> Drop the lock.\n\nOK.\n\n> Retry the send.\n\nThere is a better fix."
    assert shown(body, "Retry", "bugzilla", description=True) is None


def test_output_that_passes_for_prose_is_not_cut_off():
    body = "It went in:\nSending        src/reader.c\nTransmitting file data .\nCommitted revision 8812."
    assert "revision 8812" in shown(body, "went in", "bugzilla")


def test_a_ticked_list_does_not_read_as_still_to_do():
    assert "- (ticked) Mend saving" in shown("Our plan:\n- [x] Mend saving\n- [x] Release it", "Our plan")


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("I tried to make it hang with two shares. Even then I saw nothing.", "Even then I saw nothing."),
        ("These hang:\n * X-Save;\n * X-Load.", "- X-Save;"),
        ("It hangs on `.pyi files, with:\n\n`open a.pyi`", "`open a.pyi`"),
    ],
)
def test_what_follows_is_kept_as_written(body, kept):
    assert kept in shown(body, "hang")


@pytest.mark.parametrize(
    ("body", "kept"),
    [
        ("It hangs with:\nbin/edit open notes.txt -input in -mode fast -log off\nThen nothing happens.", "off\n  ```"),
        (
            "It hangs with:\n[lint] a.c:3: x=1; {y} [z]\n  [build] the target was not set, and it is stale",
            "stale\n  ```",
        ),
        ("It hangs here:\nana@box:/tmp> $EDITOR notes\nana@box:/tmp> echo $?\n7", "7\n  ```"),
        ("These hang:\n1. eval\n2. new Reader()\n3. with blocks", "\n  2. new Reader()\n"),
    ],
)
def test_a_row_is_told_by_the_rows_beside_it(body, kept):
    assert kept in shown(body, "hang", "bugzilla")


def test_quoted_output_is_output_from_its_first_row():
    body = "The editor hangs on start:\n\n> Loaded plugins\n> error: cannot lock notes.txt"
    assert "```\n  Loaded plugins\n  error: cannot" in shown(body, "hangs", description=True)


@pytest.mark.parametrize("heading", ["h3. Test case", "h5.Actual results:", "5. What did you see instead?"])
def test_a_heading_is_in_no_sentence(heading):
    body = f"The editor hangs on save\n\n{heading}\nThe window turns grey."
    assert shown(body, "hangs", description=True) == "The editor hangs on save"
    assert shown(body, "grey", description=True) == "The window turns grey."
