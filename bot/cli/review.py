"""`bugbrief review`"""

import re
import signal
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigOption, LiveOption
from bot.cli.session import begin, chosen, working
from summarizer.errors import BugbriefError, InputError

if TYPE_CHECKING:
    from bot.admin.review import Proposal, Review
    from bot.run.worker import Worker
    from connectors.base import ReportId

_CHOICES = "[a]pprove, [s]kip, [d]rop N, [l]ater or [q]uit"
_ANSWER = re.compile(r"(a|approve|s|skip|l|later|q|quit)|d(?:rop)? *([0-9]{1,4})")


def review(
    url: Annotated[
        str | None, typer.Argument(metavar="[URL]", help="One report, even if its draft was skipped or is not queued.")
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
    only_list: Annotated[bool, typer.Option("--list", help="Print the drafts, and ask nothing.")] = False,
    live: LiveOption = False,
) -> None:
    """Show each draft that awaits approval, and approve it, skip it or drop a line."""
    import logging

    from bot.admin.review import Review
    from bot.run.service import raise_all

    settings = begin(config, live=live)
    if all(each.policy.post_when != "approved" for each in settings.trackers):
        raise InputError(f'Nothing waits for a review unless {config} has post_when = "approved" under [policy].')
    logging.getLogger("bot").setLevel(logging.WARNING)
    errors, shown, ask = list[BugbriefError](), 0, not (only_list or settings.dry_run)
    with working(settings, quiet=True) as workers, suppress(typer.Abort):
        # Ctrl-C must end a prompt at once, and a write that is cut short is safe.
        signal.signal(signal.SIGINT, signal.default_int_handler)
        for worker in workers if settings.dry_run and not (url and _at(url, workers)) else ():
            errors += worker.run_pass().errors  # A dry run has no record of what waits.
        queue = _named(url, workers) if url else _waiting(workers)
        jobs = {(id(worker), each.project): Review(worker, each.project, errors) for worker, each in queue}
        for worker, report in queue:
            try:
                shown += _go_through(jobs[id(worker), report.project], report, ask=ask, named=bool(url))
            except BugbriefError as error:
                errors.append(BugbriefError(f"{report}: {error}"))
        if shown and not (ask or only_list):
            print("\nThis is a dry run, which can approve nothing. Add --live, or set dry_run = false.")
        if not (shown or url or errors):
            print("No draft is waiting. `bugbrief run` queues them.")
    raise_all(errors)


def _waiting(workers: list["Worker"]) -> list[tuple["Worker", "ReportId"]]:
    return [
        (worker, each) for worker, project in chosen(workers, None) for each in worker.store.overview.drafts(project)
    ]


def _at(url: str, workers: list["Worker"]) -> list[tuple["Worker", "ReportId"]]:
    from bot.admin.why import reports_at

    return [(one, each) for one in workers for each in reports_at(url, one.tracker, one.store.overview.database)]


def _named(url: str, workers: list["Worker"]) -> list[tuple["Worker", "ReportId"]]:
    if not (found := _at(url, workers)):
        raise InputError(
            f"{url} is not the address of a report in any project of the config. "
            "A thread in a folder goes by the `url` in its file, once a run has seen it."
        )
    # Some addresses name no project.
    return [(one, each) for one, each in found if one.store.record(each).url] or found


def _go_through(job: "Review", report: "ReportId", *, ask: bool, named: bool) -> bool:
    """Show one report's draft until it is settled. Returns whether it had one."""
    shown = False
    while not isinstance(draft := job.proposal(report), str):
        shown = True
        _show(draft)
        if not ask or _settle(job, draft):
            return True
    if shown or named:
        print(f"Nothing awaits approval on {report}: {draft}.")
    elif ask:
        job.serve(report)
    return shown


def _show(draft: "Proposal") -> None:
    from rich.console import Console

    from bot.render.difference import difference
    from bot.render.page.inert import title_of
    from bot.render.spans import one_line

    thread, standing = draft.state.request.thread, draft.state.own.standing
    kind = "An edit" if standing and draft.state.can_edit else "A new comment"
    print(f"\n{title_of(thread)}\n{one_line(thread.url)}")
    print(f"{kind}{'' if draft.summary.sure else ', of which the reader is not sure'}:\n")
    console = Console()
    for row in difference(standing.body if standing else "", draft.body):
        console.print(row, soft_wrap=True)


def _settle(job: "Review", draft: "Proposal") -> bool:
    """Take an answer. Returns False if there is a new draft to look at."""
    from bot.render.difference import numbered

    items = numbered(draft.summary, draft.body, draft.state.request.thread, draft.state.dialect)
    while True:
        answer = _ANSWER.fullmatch(typer.prompt(f"\n{_CHOICES}").strip().lower())
        if answer and answer[1]:
            return _carry_out(job, draft, answer[1][0])
        if not answer:
            print("Type one of those letters. To drop a line, add its number, one at a time, as in: d 2")
        elif not 1 <= int(answer[2]) <= len(items):
            print(f"There is no line {int(answer[2])}.")
        elif (item := items[int(answer[2]) - 1]).pinned:
            print("A maintainer pinned that line. Delete their command to take it back.")
        else:
            job.drop(draft, item)
            return False


def _carry_out(job: "Review", draft: "Proposal", letter: str) -> bool:
    if letter == "q":
        raise typer.Abort
    if letter == "l":
        return True
    record = job.approve(draft) if letter == "a" else job.skip(draft)
    if record.review == "waiting":
        print("The thread has changed, and the draft with it.")
    elif record.review == "skipped":
        print("Skipped, until the draft has something new.")
    elif record.review == "approved":
        print(f"Approved. The bot's next pass sends it ({record.reason}).")
    else:
        print(f"Done: {record.reason}.")
    return record.review != "waiting"
