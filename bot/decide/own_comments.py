"""Tell which of the account's comments is the summary, and what people have done to it. Pure."""

from dataclasses import dataclass
from datetime import datetime

from bot.render.comment import is_intact, is_summary
from bot.store.record import Record, digest
from connectors.base import OwnComment, Report


@dataclass(frozen=True)
class OwnComments:
    """The bot's summaries on one report."""

    listed: tuple[OwnComment, ...]
    """All that the tracker still lists, oldest first."""
    main: OwnComment | None
    """The one that counts, whatever its state."""
    extras: tuple[str, ...]
    """Twins, and summaries since replaced, that are not yet withdrawn."""
    emptied: tuple[OwnComment, ...]
    """The account's comments that are gone but for a trace. Any may have been a summary."""
    deleted: bool
    """The tracker tells that a person has deleted one."""

    @property
    def in_view(self) -> OwnComment | None:
        """The summary that readers see, in the bot's words or a person's."""
        return self.main if self.main and not (self.main.hidden or self.main.withdrawn) else None

    @property
    def standing(self) -> OwnComment | None:
        """The summary that readers see, if it is as the bot wrote it."""
        return self.main if self.main and _stands(self.main) else None


def written_at(comment: OwnComment) -> datetime:
    return comment.edited or comment.created


def find_own(report: Report, record: Record, *, can_edit: bool) -> OwnComments:
    """Go by author and marker, since anyone can paste the marker and a person may share the account."""
    listed = tuple(each for each in report.own if is_summary(each.body) or each.id == record.comment_id)
    standing = [each for each in listed if _stands(each)]
    known = [each for each in listed if each.id == record.comment_id and not is_intact(each.body)]
    # Of twins, every process must keep the same one, or each would withdraw the other's.
    candidates = (standing[:1] or known or listed) if can_edit else listed
    main = candidates[-1] if candidates else None
    # One that a person hid can still be unfolded, and left behind it would later pass for a fresh objection.
    others = [each for each in listed if is_intact(each.body) and not each.withdrawn] if main in standing else standing
    extras = tuple(each.id for each in others if each is not main)
    emptied = tuple(each for each in report.own if each.hidden and not each.body)
    return OwnComments(listed, main, extras, emptied, report.own_deleted)


def undoing(own: OwnComments, record: Record, off_at: datetime | None) -> str | None:
    """What a person did to it: "deleted", "hid", "rewrote" or "retracted". None if the bot is free to write."""
    if own.standing:
        return None
    if own.in_view:
        return "rewrote"
    if record.comment_id is not None and record.comment_id == record.retracted:
        return "retracted"
    if record.comment_id is not None and all(each.id != record.comment_id for each in own.listed):
        return "deleted"
    unexplained = any(off_at is None or off_at < each.created for each in own.emptied)
    if own.main is None and (own.deleted or unexplained) and record.revision is None:  # This database never saw it.
        return "deleted"
    if own.main is None or own.main.id in record.retired:
        return None
    # The bot forgets a summary's id just before it withdraws it. With the database lost, only an `off` shows that.
    by_bot = record.revision == digest(own.main.body) or (off_at is not None and off_at >= own.main.created)
    return None if own.main.withdrawn and record.comment_id is None and by_bot else "hid"


def _stands(comment: OwnComment) -> bool:
    return not (comment.hidden or comment.withdrawn) and is_intact(comment.body)
