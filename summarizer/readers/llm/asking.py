"""One question to the model. Its answer is trusted only if it is whole, and the model saw the whole prompt."""

from contextlib import suppress
from dataclasses import replace
from typing import Any, TypeVar

from pydantic import ValidationError

from summarizer.readers.llm.answer import Answer, Kept, schema_of
from summarizer.readers.llm.client import Client, Completion
from summarizer.readers.llm.errors import AnswerError, TooLongError
from summarizer.readers.llm.prompt import CHECK_WORDS, Prompt

Shaped = TypeVar("Shaped", Answer, Kept)

_SCHEMAS = {shape: schema_of(shape) for shape in (Answer, Kept)}
_MOST_PADDING = 1000


def ask(client: Client, prompt: Prompt, shape: type[Shaped], *, urgent: bool) -> Shaped:
    """Raises `TooLongError` if the server cut or refused the prompt, and `EndpointError` for any other failure."""
    reply, answer = client.complete(prompt, _SCHEMAS[shape], urgent=urgent), None
    choice, taken = reply.choices[0], reply.prompt_tokens
    if 0 < taken < prompt.fewest_tokens:
        raise TooLongError(taken)
    if choice.message.refusal or choice.finish_reason == "content_filter":
        raise AnswerError("is a refusal")
    # Servers that ignore the schema let the model put its JSON in a fence.
    text = (choice.message.content or "").strip().removeprefix("```json").removesuffix("```")
    with suppress(ValidationError):
        answer = shape.model_validate_json(text) if choice.finish_reason != "length" else None
    suspect = answer is not None and [word.lower() for word in answer.check] != CHECK_WORDS
    if (suspect or _fills_a_context(taken)) and not _has_room(client, prompt, _SCHEMAS[shape], reply, urgent):
        raise TooLongError(taken or None)
    if answer is None:
        raise AnswerError("was cut off" if choice.finish_reason == "length" else "does not follow the JSON schema")
    return answer


def _fills_a_context(taken: int) -> bool:
    """A server cuts a prompt to the size of its context, which people set to a round number."""
    return taken > 0 and any(-taken % step <= 1 for step in (500, 512))


def _has_room(client: Client, prompt: Prompt, schema: dict[str, Any], reply: Completion, urgent: bool) -> bool:
    """Send the prompt again, longer by more than its answer. A server that cuts will not count all of that."""
    if not reply.prompt_tokens:
        return False
    words = 50 + min(reply.answer_tokens, _MOST_PADDING)
    longer = client.complete(
        replace(prompt, user=prompt.user + " padding" * words), schema, urgent=urgent, max_tokens=1
    )
    return longer.prompt_tokens >= reply.prompt_tokens + words
