from datetime import timedelta
from pathlib import Path

import pytest

from bot.config.load import load_config
from bot.config.settings import Policy
from summarizer.errors import InputError

ROOT = Path(__file__).parents[2]
FOLDER = '[[tracker]]\nkind = "folder"\nurl = "threads"\n'


@pytest.fixture
def load(tmp_path):
    def load(text, encoding="utf-8"):
        (tmp_path / "bot.toml").write_bytes(text.encode(encoding))
        return load_config(tmp_path / "bot.toml")

    return load


def test_the_defaults_write_nothing_and_paths_start_at_the_file(load, tmp_path):
    config = load(FOLDER)
    assert config.dry_run
    assert config.database.database == str(tmp_path / "bugbrief.db")
    assert config.trackers[0].settings.url == tmp_path / "threads"


def test_a_tracker_overrides_only_the_keys_that_it_names(load):
    shared = '[summary]\nmax_words = 100\ndevice = "cpu"\n[policy]\nmin_comments = 5\nlookback = "1d"\n'
    (tracker,) = load(f'{shared}{FOLDER}max_words = 80\nmin_comments = 9\nmaintainers = ["@Ana"]').trackers
    assert (tracker.summary.max_words, tracker.summary.device) == (80, "cpu")
    assert tracker.policy == Policy(min_comments=9, lookback="1d", maintainers=["ana"])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_reads_like_a_clean_one(load, encoding):
    text = f"# Größe\n\ndry_run = false\n{FOLDER}"
    assert load(text.replace("\n", "\r\n"), encoding) == load(text)


def test_an_encoding_that_cannot_be_read_is_named(load):
    with pytest.raises(InputError, match="Save it as UTF-8"):
        load("# Größe", "cp1252")


@pytest.mark.parametrize(
    ("written", "minutes"),
    [("0", 0), ('"0s"', 0), ('"90s"', 1.5), ('"1h30m"', 90), ('"2 Hours"', 120), ('"1w"', 10080)],
)
def test_times_are_read_as_people_write_them(load, written, minutes):
    assert load(f"{FOLDER}quiet_for = {written}").trackers[0].policy.quiet_for == timedelta(minutes=minutes)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("dryrun = false", "`dryrun`: unknown key; did you mean `dry_run`?"),
        ('dry_run = "no"', "`dry_run`: write true or false"),
        ("[policy]\nmin_coments = 3", "`min_coments` in [policy]: unknown key; did you mean `min_comments`?"),
        ("[policy]\nmax_words = 30", "move it under [summary]"),
        ("[policy]\nquiet_for = 10", "`quiet_for` in [policy]: write a number and a unit"),
        ('[policy]\nquiet_for = "1 month"', "write a number and a unit"),
        ("[policy]\nmin_comments = -1", "`min_comments` in [policy]: it should be greater than or equal to 0"),
        ('[policy]\nexclude_labels = "wontfix"', "write a list"),
        ('[summary]\ndevice = "gpu"', "'auto', 'cpu' or 'cuda'"),
        ('poll_every = "0s"', "above zero"),
        ('database = "bot.db"', "`database`: write an SQLAlchemy URL"),
        (f"{FOLDER}dry_run = false", "in [[tracker]] number 1: unknown key; move it to the top"),
        (f"{FOLDER}[tracker.policy]\nmin_comments = 1", "straight into the [[tracker]] table"),
        (FOLDER * 2, "listed twice"),
        ('[tracker]\nkind = "folder"', "in double brackets"),
        ('[[tracker]]\nkind = "jira"', "write one of github, bugzilla, launchpad, folder"),
        ('[[tracker]]\nkind = "github"', "`projects` in [[tracker]] number 1: this key is required"),
        ('[[tracker]]\nkind = "github"\nprojects = ["a/b"]\napp_id = 1', "[[tracker]] number 1: a GitHub App needs"),
        ("dry_run = ", "not valid TOML"),
    ],
)
def test_an_error_names_the_key_and_the_fix(load, text, message):
    with pytest.raises(InputError) as caught:
        load(text)
    assert message in str(caught.value)


@pytest.mark.parametrize("key", ["token", "token_env", "min_comments"])
def test_a_token_pasted_into_the_file_is_not_echoed(load, key):
    with pytest.raises(InputError) as caught:
        load(f'[[tracker]]\nkind = "github"\nprojects = ["a/b"]\n{key} = "ghp_pasted0secret"')
    assert "pasted0secret" not in str(caught.value)


def test_the_root_config_is_a_dry_run_over_the_examples():
    config = load_config(ROOT / "bot.toml")
    assert config.dry_run
    assert [each.settings.url for each in config.trackers] == [ROOT / "examples" / "threads"]
