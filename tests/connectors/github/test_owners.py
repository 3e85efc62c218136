"""`projects = ["acme/*"]`"""

from datetime import timedelta
from itertools import chain

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from connectors import registry
from connectors.errors import AccessError
from connectors.github.settings import GitHubSettings
from tests.connectors.threads import make_thread
from tests.servers.github import GitHubServer, error


class Rounds:
    """Each call is one round of polls by a new process, and gives the reports that changed."""

    def __init__(self, tracker, **keys):
        self.tracker = tracker
        self.settings = GitHubSettings.model_validate(tracker.table() | {"projects": ["acme/*"]} | keys)
        self.cursors = {}

    def __call__(self):
        with pytest.MonkeyPatch.context() as patch:
            patch.setenv("LOCAL_GITHUB_TOKEN", self.tracker.token)
            connector = registry.connect(self.settings)
        self.tracker.requests.clear()
        listings = (registry.projects_in(entry, self.settings, connector) for entry in self.settings.projects)
        self.projects, found = list(dict.fromkeys(chain(*listings))), set()
        for project in self.projects:
            changes = connector.changes(project, self.cursors.get(project), self.tracker.now - timedelta(days=7), 0)
            self.cursors[project] = changes.cursor
            found |= {change.report for change in changes.reports}
        return found

    @property
    def polled(self):
        return [each.path.split("/")[-2] for each in self.tracker.requests if each.path.endswith("/issues")]


def listed(tracker, **keys):
    (rounds := Rounds(tracker, **keys))()
    return rounds.projects


@pytest.fixture(params=["token", "app"])
def keys(request):
    return request.getfixturevalue("app") if request.param == "app" else {}


def test_repositories_are_followed_as_they_come_and_go(tracker, keys, report):
    tracker.load(make_thread(), "other/tool")
    rounds = Rounds(tracker, **keys)
    assert rounds() == {report}
    added = tracker.load(make_thread(), "acme/shell")
    assert (rounds(), rounds.projects) == ({added}, ["acme/editor", "acme/shell"])
    tracker.renamed["acme/shell"] = "acme/Terminal"
    assert listed(tracker, **keys) == ["acme/Terminal", "acme/editor"]
    tracker.projects.remove("acme/shell")
    assert listed(tracker, **keys) == ["acme/editor"]


@pytest.mark.parametrize("state", [{"archived": True}, {"has_issues": False}, {"disabled": True}])
def test_a_repository_that_takes_no_comments_is_passed_over(tracker, state):
    tracker.repositories[tracker.project] |= state
    assert listed(tracker) == []


def test_a_pattern_may_fit_a_part_and_leave_some_out(tracker):
    tracker.projects += ["acme/SDK-go", "acme/sdk-js", "acme/sdk-js-old", "other/tool"]
    keys = {"projects": ["other/tool", "ACME/sdk-*", "acme/*-go"], "exclude_projects": ["acme/*-OLD"]}
    assert listed(tracker, **keys) == ["other/tool", "acme/SDK-go", "acme/sdk-js"]
    table = Rounds(tracker, **keys).settings
    assert [each for each in tracker.projects if table.covers(each)] == ["acme/SDK-go", "acme/sdk-js", "other/tool"]


def test_the_owner_may_be_a_person(tracker, keys):
    tracker.people.add("acme")
    assert listed(tracker, **keys) == ["acme/editor"]


def test_an_app_serves_only_where_it_is_installed(tracker, app):
    tracker.projects.append("acme/shell")
    tracker.withheld.add("acme/editor")
    assert listed(tracker, **app) == ["acme/shell"]


def test_an_owner_that_is_out_of_reach_is_named(tracker, keys):
    with pytest.raises(AccessError, match="acne"):
        listed(tracker, projects=["acne/*"], **keys)


def test_an_installation_s_token_for_another_owner_is_named(tracker):
    tracker.tokens[tracker.token], tracker.bot = "installation", "github-actions[bot]"
    with pytest.raises(AccessError, match="sees no repository of other"):
        listed(tracker, projects=["other/*"])


def test_only_repositories_with_news_are_polled(tracker, keys, report):
    old = tracker.now - timedelta(days=8)
    tracker.load(make_thread(), "acme/attic", updated=old)
    pull = tracker.load(make_thread(), "acme/shell", updated=old)
    tracker.bug(pull).extra["pull"] = True
    tracker.projects.append("acme/empty")
    tracker.advance(minutes=6)
    rounds = Rounds(tracker, **keys)
    assert (rounds(), rounds.polled) == ({report}, ["editor"])
    assert (rounds(), rounds.polled) == (set(), [])
    tracker.comment(pull, "ana", "Looks good.")
    assert (rounds(), rounds.polled) == (set(), ["shell"])


def test_a_change_that_shows_up_late_is_not_missed(tracker, report):
    tracker.advance(hours=1)
    (rounds := Rounds(tracker))()
    late = tracker.load(make_thread(), updated=tracker.now - timedelta(minutes=2))
    assert rounds() == {late}


@pytest.mark.parametrize(("field", "polled"), [("issues", ["editor"]), ("pullRequests", [])])
def test_a_repository_of_which_the_token_may_not_see_all_is_still_served(tracker, report, field, polled):
    tracker.forbidden[tracker.project] = {field}
    tracker.advance(hours=1)
    rounds = Rounds(tracker)
    assert (rounds(), rounds(), rounds.polled) == ({report}, set(), polled)


@pytest.mark.parametrize("fault", ["502", error(404, "Not Found")])
def test_without_the_survey_each_repository_is_polled(tracker, report, fault):
    tracker.fail(fault, path="graphql")
    assert Rounds(tracker)() == {report}


@settings(max_examples=20)
@given(st.lists(st.tuples(st.sampled_from([0, 1, 299, 301, 86_400]), st.integers(0, 2), st.booleans()), max_size=6))
def test_a_round_lists_exactly_the_issues_commented_on_since_the_last(steps):
    with GitHubServer() as tracker:
        tracker.advance()
        old = tracker.now - timedelta(days=8)
        reports = [tracker.load(make_thread(0), f"acme/r{each}", updated=old) for each in range(3)]
        rounds, changed = Rounds(tracker), set()
        for seconds, index, polls in steps:
            tracker.advance(seconds=seconds)
            tracker.comment(reports[index], "ana", "Again.")
            changed.add(reports[index])
            if polls:
                assert rounds() == changed
                changed = set()
        assert rounds() == changed
