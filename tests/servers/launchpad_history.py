"""The fields of the local Launchpad's activity log and merge proposals."""

_STATUSES = {"merged": "Merged", "dropped": "Rejected"}


def target_name(target):
    """`ubuntu/noble/+source/vim` is `vim (Ubuntu Noble)`."""
    place, _, package = target.partition("/+source/")
    return f"{package} ({place.replace('/', ' ').title()})" if package else target


def activity(bug, status_of):
    """Each entry's time, person, subject, old value and new value. `extra["activity"]` adds more of them."""
    entries = [(bug.posts[0].created, bug.posts[0].author, "bug", None, None)]
    if edited := bug.posts[0].edited:
        entries.append((edited, bug.posts[0].author, "description", "The earlier text", bug.posts[0].body))
    status, original = "Confirmed", None
    for turn in bug.turns:
        if turn.kind == "duplicate":
            what = "changed duplicate marker" if original else "marked as duplicate"
            entries.append((turn.at, turn.actor, what, original, original := turn.original.number))
            continue
        if original:
            entries.append((turn.at, turn.actor, "removed duplicate marker", original, original := None))
        if (new := status_of(turn.resolution) if turn.kind == "closed" else "Confirmed") != status:
            entries.append((turn.at, turn.actor, f"{target_name(bug.id.project)}: status", status, status := new))
    return sorted(entries + bug.extra.get("activity", []), key=lambda entry: entry[0])


def repository(owner, project):
    return f"~{owner}/{project}/+git/{project.rpartition('/')[2]}"


def proposal(api, bug, fix):
    waiting = "Work in progress" if fix.draft else "Approved" if fix.approved else "Needs review"
    merged, reviewed = fix.state == "merged", fix.approved or fix.state == "dropped"
    return {
        "web_link": fix.url,
        "private": fix.private,
        "queue_status": _STATUSES.get(fix.state, waiting),
        "target_git_repository_link": api + repository(fix.author if fix.foreign else "core", bug.id.project),
        "registrant_link": f"{api}~{fix.author}",
        "reviewer_link": f"{api}~core" if reviewed else None,
        "merge_reporter_link": fix.merger and f"{api}~{fix.merger}",
        "date_created": fix.created.isoformat(),
        "date_reviewed": (fix.ended or fix.created).isoformat() if reviewed else None,
        "date_merged": fix.ended.isoformat() if merged else None,
    }
