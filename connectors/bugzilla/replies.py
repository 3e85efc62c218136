"""The parts of Bugzilla's REST replies that we read."""

from collections.abc import Collection
from contextlib import suppress

from pydantic import BaseModel, ValidationError, ValidatorFunctionWrapHandler, field_validator

from connectors.bugzilla.settings import FOLDING
from summarizer.thread import Moment


class User(BaseModel):
    name: str
    real_name: str = ""


class Account(User):
    """Who a key belongs to, on Mozilla's fork."""

    nick: str = ""
    groups: tuple[str, ...] = ()


class Verdict(BaseModel):
    result: bool


class Extensions(BaseModel):
    extensions: dict[str, object]


class Products(BaseModel):
    products: tuple[object, ...]


class Created(BaseModel):
    id: int


class Row(BaseModel):
    """A bug in a search's results."""

    id: int
    last_change_time: Moment
    is_open: bool
    resolution: str = ""
    groups: tuple[str, ...] = ()
    keywords: tuple[str, ...] = ()
    comment_count: int | None = None
    """Only Mozilla's fork gives it. The description counts."""


class Rows(BaseModel):
    bugs: tuple[Row, ...]


class Bug(BaseModel):
    id: int
    product: str
    summary: str
    is_open: bool
    groups: tuple[str, ...]
    last_change_time: Moment
    status: str = ""
    resolution: str = ""
    dupe_of: int | None = None
    target_milestone: str | None = None
    cf_last_resolved: Moment | None = None
    keywords: tuple[str, ...] = ()
    whiteboard: str = ""
    creator: str = ""
    assigned_to: str = ""
    assigned_to_detail: User | None = None
    creator_detail: User | None = None
    cc_detail: tuple[User, ...] = ()

    @field_validator("cf_last_resolved", mode="wrap")
    @classmethod
    def _if_a_date(cls, value: object, validate: ValidatorFunctionWrapHandler) -> object:
        """It is a custom field, which a site may use as it likes."""
        with suppress(ValidationError):
            return validate(value)
        return None

    @property
    def assignees(self) -> frozenset[str]:
        """The assignee's login in lower case, if there is one."""
        return frozenset(filter(None, [self.assigned_to.lower()]))

    @property
    def milestone(self) -> str | None:
        """A product's default milestone is a row of dashes."""
        title = (self.target_milestone or "").strip()
        return title if title.strip("-") and title.lower() != "unspecified" else None


class Bugs(BaseModel):
    bugs: tuple[Bug]


class _Audience(BaseModel):
    groups: tuple[str, ...]


class Audiences(BaseModel):
    """The groups to which a bug is restricted."""

    bugs: tuple[_Audience]


class _Change(BaseModel):
    field_name: str
    added: object = None


class ChangeSet(BaseModel):
    when: Moment
    who: str = ""
    changes: tuple[_Change, ...]


class _Log(BaseModel):
    history: tuple[ChangeSet, ...]


class Logs(BaseModel):
    bugs: tuple[_Log]


class Flag(BaseModel):
    name: str
    status: str
    setter: str = ""


class Attachment(BaseModel):
    id: int
    creation_time: Moment
    last_change_time: Moment
    is_patch: bool
    is_obsolete: bool
    is_private: bool
    creator: str = ""
    summary: str = ""
    content_type: str = ""
    flags: tuple[Flag, ...] = ()


class Attachments(BaseModel):
    bugs: dict[int, tuple[Attachment, ...]]


class Note(BaseModel):
    """A comment."""

    id: int
    count: int
    creator: str
    creation_time: Moment
    text: str
    is_private: bool
    tags: tuple[str, ...] = ()
    attachment_id: int | None = None
    # The rest come only from Mozilla's fork.
    collapsed: bool | None = None
    last_change_time: Moment | None = None
    reactions: dict[str, int] = {}

    def tagged(self, tag: str) -> bool:
        return tag in map(str.lower, self.tags)

    @property
    def shown(self) -> bool:
        """Whether every reader of the bug sees its text unfolded, unless the site folds by tags of its own."""
        return not (self.is_private or self.collapsed or any(map(self.tagged, FOLDING)))

    def may_be_folded(self, harmless: Collection[str]) -> bool:
        """Stock Bugzilla does not tell which tags a site has in `collapsed_comment_tags`."""
        return any(tag.lower() not in harmless for tag in self.tags)


class _Discussion(BaseModel):
    comments: tuple[Note, ...]


class Notes(BaseModel):
    """Comments, by bug or by their own id, whichever was asked for."""

    bugs: dict[int, _Discussion] = {}
    comments: dict[int, Note] = {}
