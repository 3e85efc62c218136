"""The parts of Bugzilla's REST replies that we read."""

from pydantic import BaseModel

from summarizer.thread import Moment

WITHDRAWN = "obsolete"
"""The tag that folds a comment which has been superseded."""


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
    resolution: str = ""
    keywords: tuple[str, ...] = ()
    whiteboard: str = ""
    assigned_to: str = ""
    assigned_to_detail: User | None = None
    creator_detail: User | None = None
    cc_detail: tuple[User, ...] = ()


class Bugs(BaseModel):
    bugs: tuple[Bug]


class Note(BaseModel):
    """A comment."""

    id: int
    count: int
    creator: str
    creation_time: Moment
    text: str
    is_private: bool
    tags: tuple[str, ...] = ()
    # The rest come only from Mozilla's fork.
    collapsed: bool = False
    last_change_time: Moment | None = None
    reactions: dict[str, int] = {}

    def tagged(self, tag: str) -> bool:
        return tag in map(str.lower, self.tags)

    @property
    def shown(self) -> bool:
        """Whether every reader of the bug sees its text, unfolded."""
        return not (self.is_private or self.collapsed or self.tagged(WITHDRAWN) or self.tagged("spam"))


class _Discussion(BaseModel):
    comments: tuple[Note, ...]


class Notes(BaseModel):
    """Comments, by bug or by their own id, whichever was asked for."""

    bugs: dict[int, _Discussion] = {}
    comments: dict[int, Note] = {}
