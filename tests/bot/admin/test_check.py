import sqlite3
from contextlib import closing

import pytest

from summarizer.errors import ModelError
from tests.bot.harness import ScriptedEngine, make_thread, on


def test_it_counts_past_the_cap_and_the_lull_and_writes_nothing(tracker, bot, admin, tmp_path):
    bot.keys["max_new_per_hour"] = 2
    reports = [tracker.load(make_thread()) for _ in range(4)]
    tracker.comment(reports[0], "ana", "Just now.")
    tracker.label(reports[1], "secret")
    bot.keys["exclude_labels"] = ["secret"]
    tracker.load(make_thread(3))
    code, output = admin("check")
    assert code == 0, output
    assert "3 reports would get a comment, at most 2 unasked an hour" in output
    assert "1 would not: left out by the label secret" in output
    assert (tracker.writes, [each.name for each in tmp_path.iterdir()]) == ([], ["bot.toml"])


@on("github")
def test_a_report_that_has_its_summary_is_not_counted_and_the_database_is_untouched(bot, report, admin):
    bot.restart()
    before = bot.database.read_bytes()
    code, output = admin("check")
    assert (code, "0 reports would get" in output, "is ready" in output) == (0, True, True)
    assert bot.database.read_bytes() == before


@on("github")
@pytest.mark.parametrize(
    ("spoil", "exit_code", "words"),
    [
        (lambda tracker, bot: tracker.tokens.clear(), 1, "supply a valid one"),
        (lambda tracker, bot: bot.keys.update(token_env="NO_SUCH_TOKEN"), 2, "NO_SUCH_TOKEN is empty"),
        (lambda tracker, bot: setattr(tracker, "scopes", "gist"), 1, "scope public_repo"),
        (lambda tracker, bot: tracker.repositories[tracker.project].update(archived=True), 1, "is archived"),
        (lambda tracker, bot: bot.keys.update(projects=["acme/typo", tracker.project]), 1, "acme/typo"),
        (lambda tracker, bot: bot.database.write_text("no database" * 99), 1, "stop the bot and delete it"),
    ],
)
def test_each_failure_is_one_line_that_names_the_fix(tracker, bot, admin, spoil, exit_code, words):
    spoil(tracker, bot)
    code, output = admin("check")
    (failure,) = (line for line in output.splitlines() if line.startswith("FAIL"))
    assert (code, words in failure) == (exit_code, True), output


@on("github")
def test_a_classic_token_with_the_scope_is_known_to_write(tracker, admin):
    tracker.scopes = "gist, public_repo"
    assert "acme/editor: may write" in admin("check")[1]


@on("github")
def test_one_failure_hides_no_other(tracker, bot, report, admin, monkeypatch):
    def broken(*_):
        raise ModelError("no weights")

    monkeypatch.setattr(ScriptedEngine, "load", broken)
    bot.restart()
    with closing(sqlite3.connect(bot.database)) as database, database:
        database.execute("UPDATE alembic_version SET version_num = '9999'")
    tracker.scopes = ""
    tracker.load(make_thread())
    output = admin("check")[1]
    failed = [line.split()[1] for line in output.splitlines() if line.startswith("FAIL")]
    assert (failed, "would get" in output) == (["database", "model", "permissions"], False)


@on("folder")
def test_a_database_that_is_damaged_past_its_first_pages_fails_and_the_way_out_is_named(bot, report, admin):
    bot.restart()
    whole = bot.database.read_bytes()
    bot.database.write_bytes(whole[:16384].ljust(len(whole), b"\0"))
    for command in (["check"], ["run", "--once"]):
        code, output = admin(*command)
        assert (code, "stop the bot and delete it" in output, "Lost are" in output) == (1, True, True), output
