import re
import tomllib

import pytest

from bot.config.load import load_config
from tests.bot.harness import make_thread, on

GITHUB, LAUNCHPAD = "https://api.github.com", "https://api.launchpad.net"


@pytest.mark.parametrize(
    ("url", "address", "projects"),
    [
        ("https://github.com/acme/editor", GITHUB, ["acme/editor"]),
        (" github.com/acme/editor/ ", GITHUB, ["acme/editor"]),
        ("https://www.github.com/acme/editor/pull/7/files#diff", GITHUB, ["acme/editor"]),
        ("git@github.com:acme/editor.js.git", GITHUB, ["acme/editor.js"]),
        ("https://github.com/bugzilla/launchpad.js", GITHUB, ["bugzilla/launchpad.js"]),
        ("https://code.example/acme/editor/issues?q=x", "https://code.example/api/v3", ["acme/editor"]),
        ("https://github.com/acme?tab=repositories", GITHUB, ["acme/*"]),
        ("https://github.com/acme/sdk-*", GITHUB, ["acme/sdk-*"]),
        ("https://code.example/orgs/acme/repositories", "https://code.example/api/v3", ["acme/*"]),
        ("https://launchpad.net/Nova", LAUNCHPAD, ["nova"]),
        ("https://bugs.launchpad.net/nova/+bug/7/comments/3", LAUNCHPAD, ["nova"]),
        ("https://bugs.launchpad.net/ubuntu/noble/+source/vim/+bugs", LAUNCHPAD, ["ubuntu/+source/vim"]),
        ("https://bugs.example/bz/buglist.cgi?product=A+B&product=C", "https://bugs.example/bz", ["A B", "C"]),
        (
            "bugs.example/enter_bug.cgi?product=%22Gr%C3%B6%C3%9Fe%22%0A%5B%7F",
            "https://bugs.example",
            ['"Größe"\n[\x7f'],
        ),
    ],
)
def test_an_address_as_people_copy_it_gives_a_dry_config_for_that_project(cli, tmp_path, url, address, projects):
    assert cli("init", url)[0] == 0
    config = load_config(tmp_path / "bot.toml")
    (tracker,) = config.trackers
    assert (config.dry_run, tracker.settings.address, list(tracker.settings.projects)) == (True, address, projects)


@on("bugzilla")
def test_a_bugs_address_is_enough_to_find_its_product(cli, tracker, tmp_path):
    code, output = cli("init", tracker.link(tracker.load(make_thread(), "Editor")))
    assert (code, "Set `login`" in output) == (0, True)
    assert load_config(tmp_path / "bot.toml").trackers[0].settings.projects == ("Editor",)


def test_the_token_for_github_com_is_named_for_no_other_server(cli, tmp_path):
    cli("init", "https://code.example/acme/editor", "--kind", "github")
    assert load_config(tmp_path / "bot.toml").trackers[0].settings.token_env == "GH_ENTERPRISE_TOKEN"


@pytest.mark.parametrize(
    ("url", "words"),
    [
        ("https://github.com", "names no repository"),
        ("https://github.com/orgs", "names no repository"),
        ("acme/editor", "https://github.com/OWNER/REPO"),
        (__file__, "is a file"),
        ("https://code.example/acme/editor", "Add --kind"),
        ("https://bugzilla.example", "names no product"),
        ("https://bugzilla.example/buglist.cgi?product=+", "name each product once"),
        ("https://bugs.launchpad.net/bugs/7", "names no project"),
        ("https://launchpad.net/~ana", "names no project"),
        ("https://launchpad.net/no such", "is no bug target"),
        ("https://ana:hunter22@github.com/acme/editor", "password"),
        ("no-such-folder", "no folder"),
        ("", "Cannot use that address"),
    ],
)
def test_an_address_that_names_no_project_gets_one_line_and_no_file(cli, tmp_path, url, words):
    code, output = cli("init", url)
    assert (code, words in output, output.count("\n"), list(tmp_path.iterdir())) == (2, True, 1, []), output
    assert "hunter22" not in output


def test_a_kind_is_taken_in_any_letter_case_and_a_wrong_one_is_named(cli):
    assert "--kind takes github" in cli("init", "https://github.com/acme/editor", "--kind", "gitlab")[1]
    assert cli("init", "https://code.example/acme/editor", "--kind", "GitHub")[0] == 0


def test_a_config_is_replaced_only_with_force(cli, tmp_path):
    (tmp_path / "bot.toml").write_text("precious")
    assert (cli("init", ".")[0], (tmp_path / "bot.toml").read_text()) == (2, "precious")
    assert cli("init", ".", "--force")[0] == 0
    assert load_config(tmp_path / "bot.toml").trackers[0].settings.url == tmp_path


def test_the_keys_that_are_commented_out_show_their_defaults(cli, tmp_path):
    cli("init", ".")
    written, spelled_out = tmp_path / "bot.toml", tmp_path / "all.toml"
    spelled_out.write_text(re.sub(r"(?m)^# (?=\w+ = )", "", written.read_text()))
    assert tomllib.loads(spelled_out.read_text())["policy"]
    assert load_config(spelled_out) == load_config(written)
