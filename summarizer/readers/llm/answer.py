"""The shapes that the model must answer in, and the checks that an answer must pass."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field
from pydantic.json_schema import GenerateJsonSchema

from summarizer.readers.llm.errors import AnswerError
from summarizer.readers.llm.excerpt import Entry

_Id = Annotated[str, Field(pattern=r"^[0-9]{1,19}\.[0-9]{1,7}$")]
_Words = Annotated[list[Annotated[str, Field(max_length=12)]], Field(max_length=3, exclude=True)]


class Shape(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Judged(Shape):
    claim: _Id
    reply: _Id
    says: Literal["confirms", "disputes"]


class Picked(Shape):
    section: Literal["problem", "reproduction", "cause", "solution", "status"]
    comment: int
    first: int
    last: int
    held: Literal["settled", "decided", "suggested", "refuted"]

    def units(self, unit_of: Mapping[str, int]) -> range:
        """Empty if it names a passage that is not among these, or runs backwards."""
        first, last = (unit_of.get(f"{self.comment}.{at}") for at in (self.first, self.last))
        return range(0) if first is None or last is None else range(first, last + 1)


# The judgments come first, so that the lines are picked in their light. The check words come last, since a server
# may also drop the prompt's start to make room for the answer.
class Answer(Shape):
    topic: Literal["bug", "request"] = "bug"
    judgments: list[Judged] = Field(max_length=24)
    lines: list[Picked] = Field(max_length=12)
    unsolved: bool = False
    check: _Words = []


class Kept(Shape):
    keep: list[_Id] = Field(max_length=40)
    check: _Words = []


class _Strict(GenerateJsonSchema):
    """As OpenAI's strict mode wants it, and with nothing that only costs tokens."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def field_is_required(self, field: Any, total: bool) -> bool:
        return True

    def default_schema(self, schema: Any) -> dict[str, Any]:
        return self.generate_inner(schema["schema"])

    def sort(self, value: dict[str, Any], parent_key: str | None = None) -> dict[str, Any]:
        return value


def schema_of(shape: type[Shape]) -> dict[str, Any]:
    return shape.model_json_schema(schema_generator=_Strict)


def checked(answer: Answer, shown: Sequence[Entry]) -> Answer:
    """The answer less all that it cannot mean. Raises `AnswerError` if that is more than a slip."""
    units = {entry.id: entry.unit for entry in shown}
    judgments = [one for one in answer.judgments if _is_later(one, units)]
    lines = [line for line in answer.lines if _is_run(line, units)]
    given = len(answer.judgments) + len(answer.lines)
    if given - len(judgments) - len(lines) > max(1, given // 4) or (answer.lines and not lines):
        raise AnswerError("names passages that do not exist or are out of order")
    # A claim that the model holds to be disputed must not be shown as if it stood, for want of a usable reply.
    disputed = [
        {units.get(one.claim) for one in some if one.says == "disputes"} for some in (answer.judgments, judgments)
    ]
    unproven = disputed[0] - disputed[1]
    sound = [line for line in lines if unproven.isdisjoint(line.units(units))]
    return answer.model_copy(update={"judgments": judgments, "lines": sound})


def _comment(name: str) -> int:
    return int(name.partition(".")[0])


def _is_later(judged: Judged, units: Mapping[str, int]) -> bool:
    return judged.claim in units and judged.reply in units and _comment(judged.reply) > _comment(judged.claim)


def _is_run(line: Picked, units: Mapping[str, int]) -> bool:
    """Whether it runs over passages that the model has seen."""
    return bool(run := line.units(units)) and set(run) <= set(units.values())
