"""Track which comments the summary quotes and has quoted, so that none outlives its source unnoticed. Pure."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import datetime

from bot.commands.permissions import id_of
from bot.decide import traces
from bot.decide.own_comments import written_at
from bot.render.comment import cited, lost_sources
from bot.render.quoted import as_typed
from bot.render.readback import entries_of, named
from bot.store.record import Source, digest
from connectors.base import OwnComment
from summarizer.corrections.matching import places
from summarizer.summary import Item, Reply
from summarizer.thread import Comment, Thread

Sources = Mapping[str, Source]

_LONG_WORD = re.compile(r"[^\W_]{9,}")


def about_to_quote(sources: Sources, quoted: Iterable[Comment], at: datetime) -> Sources:
    """The sources while it is unknown whether the old text or a new one is on show: those of both."""
    standing = {key: source for key, source in sources.items() if source.standing}
    return {**sources, **{id_of(each): _afresh(sources.get(id_of(each)), each, at) for each in quoted}, **standing}


def with_words(sources: Sources, quoted: Iterable[Item | Reply], thread: Thread) -> Sources:
    """The sources, each with a trace of the words that these lines and marks take from it."""
    comments, found = {each.number: each for each in thread.comments}, dict(sources)
    for line in quoted:
        if (key := id_of(comments[line.comment])) in found:
            held = traces.found_in(comments[line.comment].body, traces.of(line.text))
            found[key] = replace(found[key], words=tuple(dict.fromkeys((*found[key].words, *held))))
    return found


def as_shown(sources: Sources, body: str, thread: Thread) -> Sources:
    """The sources, each with a trace of its words as this summary renders them."""
    texts: dict[str, list[str]] = {}
    for text, citation in _shown(body):
        numbers = named(citation, thread.comments)
        for comment in (each for each in thread.comments if each.number in numbers):
            texts.setdefault(id_of(comment), []).append(text)
    return {
        key: replace(source, shown=traces.of("\n".join(texts[key]))) if key in texts else source
        for key, source in sources.items()
    }


def words_gone(source: Source, comment: Comment, summary: OwnComment | None) -> bool:
    """Whether an edit took out words that some revision quoted. With no trace of them, only the summary tells."""
    if source.words:
        return len(traces.found_in(comment.body, source.words)) < len(source.words)
    texts = [text for text, citation in _shown(summary.body if summary else "") if named(citation, [comment])]
    # Matching passes over addresses and hashes, which is where a secret may be.
    secrets = {word for text in texts for word in _LONG_WORD.findall(text)}
    return not (texts and all(any(places(text, comment)) for text in texts) and all(map(comment.body.count, secrets)))


def now_quoting(sources: Sources, summary: str, quoted: Iterable[Comment], at: datetime) -> Sources:
    """The sources once the comment `summary`, as written at `at`, is known to be true to the thread."""
    fresh = {id_of(each): _held_in(_afresh(sources.get(id_of(each)), each, at), summary) for each in quoted}
    return {**none_standing(sources), **fresh}


def still_quoted(sources: Sources, summary: OwnComment, thread: Thread) -> list[Comment]:
    """The known sources that a posted summary cites. It also cites confirming replies, whose words it does not hold."""
    return [each for each in _cited(summary, thread) if id_of(each) in sources and sources[id_of(each)].standing]


def adopted(sources: Sources, summary: OwnComment, thread: Thread) -> Sources:
    """The sources of a revision that the database does not know, as far as its citations tell."""
    # Each write is noted with its sources before it is sent, so there are none only if the database was lost.
    known = about_to_quote(sources or _already_changed(summary, thread), _cited(summary, thread), written_at(summary))
    if not sources:
        known = {key: replace(source, first=summary.created) for key, source in known.items()}
    known = as_shown(known, summary.body, thread)
    return {key: _held_in(source, summary.id) if source.standing else source for key, source in known.items()}


def recalled(sources: Sources, revisions: Sequence[OwnComment], thread: Thread) -> Sources:
    """The sources, with those of revisions that the database never saw. The oldest comes first."""
    comments, found = {id_of(each): each for each in thread.comments}, dict(sources)
    for revision in revisions:
        for key, source in adopted({}, replace(revision, created=written_at(revision)), thread).items():
            if key not in comments:
                cites = re.compile(rf"{re.escape(key)}\b")
                texts = (text for text, citation in _shown(revision.body) if cites.search(citation))
                source = replace(source, shown=traces.of("\n".join(texts)))
                # The database may know it under its id.
                key = next((one for one, each in found.items() if each.url == source.url), key)
            elif not source.fingerprint and not words_gone(source, comments[key], revision):
                source = replace(source, fingerprint=digest(comments[key].body))
            found[key] = _joined(found.get(key), replace(source, standing=False, summaries=(revision.id,)))
    for key in found.keys() & comments.keys():
        shown = (line for each in revisions for line in _shown(each.body))
        words = traces.of("\n".join(text for text, citation in shown if named(citation, [comments[key]])))
        # Rendering may have changed some, and a part of them would vouch for all.
        if traces.found_in(comments[key].body, words) == words:
            found[key] = replace(found[key], words=tuple(dict.fromkeys((*found[key].words, *words))))
    return found


def _joined(known: Source | None, other: Source) -> Source:
    if known is None:
        return other
    kept = known if known.standing or known.reported or other.fingerprint else other
    shown = tuple(dict.fromkeys((*known.shown, *other.shown)))
    return replace(kept, first=min(known.first, other.first), last=max(known.last, other.last), shown=shown)


def none_standing(sources: Sources) -> Sources:
    """The sources of a summary that is out of view. Its revisions may still be read."""
    return {key: replace(source, standing=False) for key, source in sources.items()}


def changed(sources: Sources, thread: Thread) -> dict[str, str]:
    """The quoted comments that are "deleted or hidden", or "edited" since they were quoted."""
    bodies = {id_of(comment): comment.body for comment in thread.comments}
    return {
        key: "edited" if key in bodies else "deleted or hidden"
        for key, source in sources.items()
        if key not in bodies or digest(bodies[key]) != source.fingerprint
    }


def notice(source: Source, fate: str, summaries: Mapping[str, str], *, can_edit: bool, rewritten: bool) -> str:
    """Tell the admin what to purge. `summaries` gives the address of each summary comment, by id."""
    where = ", ".join([summaries[each] for each in source.summaries if each in summaries] or summaries.values())
    loss = f"{source.url} was {fate} after the bot quoted it"
    if not can_edit:
        return f"{loss}. A comment here cannot be edited: make {where} private, or have it removed."
    first, last = (f"{moment:%Y-%m-%d %H:%M} UTC" for moment in (source.first, source.last))
    revisions = f"the revision of {first}" if first == last else f"the revisions from {first} to {last}"
    by_hand = " It was edited by hand, so check that it does not still hold those words." * rewritten
    return f"{loss}. Edit histories are public: purge {revisions} from {where}.{by_hand}"


def _already_changed(summary: OwnComment, thread: Thread) -> Sources:
    """The cited comments that are gone, or were edited after the summary was written. No text has their fingerprint."""
    at = written_at(summary)
    edited = {id_of(each): each.url for each in _cited(summary, thread) if each.edited and each.edited > at}
    gone = {
        each: each if "://" in each else f"{each.capitalize()} of {thread.url}"
        for each in lost_sources(summary.body, thread)
        if not _has_moved(each, summary, thread)
    }
    return {key: Source(url, "", at, at) for key, url in (edited | gone).items()}


def _has_moved(citation: str, summary: OwnComment, thread: Thread) -> bool:
    """Whether it points into the report's former home, and its words are still in the thread under a new id."""
    if "#" not in citation or citation.startswith(f"{thread.url}#"):
        return False
    texts = (text for text, source in _shown(summary.body) if citation in source)
    return all(any(any(places(text, each)) for each in thread.comments) for text in texts)


def _shown(body: str) -> Iterator[tuple[str, str]]:
    """The words of each line and mark, with their citation."""
    for entry in entries_of(body):
        yield as_typed(entry.quotation), entry.source
        yield from ((as_typed(mark.said), mark.source) for mark in entry.marks)


def _cited(summary: OwnComment, thread: Thread) -> list[Comment]:
    numbers = cited(summary.body, thread)
    return [comment for comment in thread.comments if comment.number in numbers]


def _afresh(known: Source | None, comment: Comment, at: datetime) -> Source:
    first, summaries = (min(known.first, at), known.summaries) if known else (at, ())
    words = known.words if known else ()
    if known and known.fingerprint != digest(comment.body):
        words = traces.found_in(comment.body, words)
    return Source(
        comment.url, digest(comment.body), first, at, summaries, lingers=bool(known and known.lingers), words=words
    )


def _held_in(source: Source, summary: str) -> Source:
    return replace(source, summaries=tuple(dict.fromkeys((*source.summaries, summary))))
