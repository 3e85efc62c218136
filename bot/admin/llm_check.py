"""Whether the admin's language model can be reached, is fit to post, and has a large enough context."""

from collections.abc import Iterator

from bot.admin.finding import Finding, failure
from summarizer.errors import BugbriefError, ModelError
from summarizer.readers.llm.errors import EndpointError
from summarizer.readers.llm.settings import Llm


def check_language_model(llm: Llm) -> Iterator[Finding]:
    from summarizer.exam.grading import LONG_TOKENS, examine

    try:
        result = examine(llm)
    except BugbriefError as error:
        # Only made-up threads were sent, so the server's own words can be shown.
        said = f" It said: {error.detail}" if isinstance(error, EndpointError) and error.detail else ""
        yield Finding("model", f"{error}{said}", error=error)
        return
    yield Finding("model", f"{llm.model} answers at {llm.url}; the exam took {result.tokens:,} tokens")
    faults = {
        "misled on": result.misleading,
        "missed the point of": result.lacking,
        "gave no usable answer to": result.unusable,
    }
    right = result.asked - sum(map(len, faults.values()))
    told = "".join(f" It {fault}: {', '.join(names)}." for fault, names in faults.items() if names)
    score = f"{right} of {result.asked} made-up threads right"
    if result.fit:
        yield Finding("exam", f"{score}: fit to post.{told}")
    else:
        yield failure("exam", ModelError(f"{score}: not fit to post.{told} Choose a larger model."))
    if result.cuts:
        yield failure("context", ModelError(f"too small. {result.cuts[0]}"))
    elif llm.context < 1.2 * LONG_TOKENS:
        advice = "long threads are read in parts, which costs more. Raise it here and on the server."
        yield Finding("context", f"small: with `context` at {llm.context:,}, {advice}", note=True)
    else:
        yield Finding("context", f"large enough: a thread of about {LONG_TOKENS:,} tokens was read whole")
