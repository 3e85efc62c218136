"""What only Launchpad has of how a bug ended: several tasks, and merge proposals that their owners can set."""

from datetime import timedelta

import pytest

from tests.connectors.costs import spend
from tests.connectors.threads import LONG_AGO, make_thread
from tests.servers.loopback import Reply

VIM, NANO, NOBLE = "ubuntu/+source/vim", "ubuntu/+source/nano", "ubuntu/noble/+source/vim"


def log(*changes):
    return [
        (LONG_AGO + timedelta(days=day), "mia", f"{target}: status", old, new)
        for day, (target, old, new) in enumerate(changes, start=1)
    ]


def told(connector, report):
    return [(event.kind, event.reason) for event in connector.read(report).thread.events]


def test_the_tasks_are_those_of_our_project_with_its_series(tracker, connector, report):
    extra = {"tasks": {"acme/1.x": "Fix Released", "other": "Invalid"}, "milestones": {"acme/1.x": "1.9", "other": "7"}}
    tracker.update(report, milestone="2.0", extra=extra)
    thread = connector.read(report).thread
    assert [(task.target, task.status, task.milestone) for task in thread.tasks] == [
        ("acme", "Confirmed", "2.0"),
        ("acme/1.x", "Fix Released", "1.9"),
    ]
    assert (thread.state, thread.milestone, thread.events) == ("open", "2.0", ())


def test_a_distribution_s_bug_closes_with_the_last_of_its_packages(tracker, connect):
    report = tracker.load(make_thread(), "ubuntu")
    activity = log(
        ("vim (Ubuntu)", "New", "Fix Released"),
        ("nano (Ubuntu)", "New", "Invalid"),
        ("vim (Ubuntu Noble)", "Won't Fix", "Triaged"),
        ("vim (Debian)", "Fix Released", "New"),
    )
    tasks = {NANO: "Invalid", VIM: "Fix Released", NOBLE: "Triaged", "debian/+source/vim": "New"}
    milestones = {NANO: "later", VIM: "24.10"}
    tracker.update(report, extra={"status": None, "tasks": tasks, "activity": activity, "milestones": milestones})
    thread = connect(tracker).read(report).thread
    assert [task.target for task in thread.tasks] == ["nano (Ubuntu)", "vim (Ubuntu)", "vim (Ubuntu Noble)"]
    assert [(e.kind, e.reason, e.created) for e in thread.events] == [("closed", "Fix Released", activity[1][0])]
    assert (thread.resolution, thread.milestone) == ("Fix Released", "24.10")


def test_a_committed_fix_closes_nothing_and_leaving_a_closed_status_reopens(tracker, connector, report):
    activity = log(("acme", "New", "Expired"), ("acme", "Expired", "Triaged"), ("acme", "Triaged", "Fix Committed"))
    tracker.update(report, extra={"status": "Fix Committed", "activity": activity})
    assert told(connector, report) == [("closed", "Expired"), ("reopened", None)]


def test_unmarking_a_duplicate_whose_task_is_closed_leaves_it_closed(tracker, connector, report):
    activity = log(("acme", "New", "Invalid"))
    activity += [(LONG_AGO + timedelta(days=2), "mia", "marked as duplicate", None, "9")]
    activity += [(LONG_AGO + timedelta(days=3), "mia", "removed duplicate marker", "9", None)]
    tracker.update(report, extra={"status": "Invalid", "activity": activity})
    assert [kind for kind, _ in told(connector, report)] == ["closed", "duplicate", "reopened", "closed"]


def test_without_the_log_a_task_s_dates_tell_of_a_reopening(tracker, connector, report):
    tracker.close(report)
    tracker.reopen(report)
    tracker.fail(Reply(401, b"(<Bug>, 'activity', 'launchpad.View')"), path="activity")
    assert told(connector, report) == [("reopened", None)]


@pytest.mark.parametrize(("assignee", "role"), [(None, None), ("eve", "contributor")])
def test_a_stranger_cannot_declare_their_own_proposal_merged(tracker, connector, report, assignee, role):
    tracker.update(report, assignee=assignee)
    tracker.merge_fix(report, tracker.link_fix(report, author="eve"), actor="eve")
    assert [(event.kind, event.role) for event in connector.read(report).thread.events] == [("fix_linked", role)]


@pytest.mark.parametrize(
    ("reply", "path"),
    [
        (Reply(200, None), "+git"),
        (Reply(400, b"No such operation"), "+git"),
        (
            Reply(200, {"entries": [dict.fromkeys(["private", "date_created"], "tag:launchpad.net:2008:redacted")]}),
            "proposals",
        ),
    ],
)
def test_a_proposal_that_cannot_be_shown_to_be_public_and_ours_is_left_out(tracker, connector, report, reply, path):
    tracker.link_fix(report)
    tracker.fail(reply, path=path)
    assert (told(connector, report), told(connector, report)) == ([], [("fix_linked", None)])


def test_the_project_s_repository_is_looked_up_once_however_many_forks_there_are(tracker, connector, report):
    for author in ("eve", "ben", "cho"):
        tracker.link_fix(report, author=author, foreign=True)
    assert spend(tracker, connector.read, report)[1] == 6
