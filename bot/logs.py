"""Logs go to standard error, with secrets taken out last of all, so that no traceback or SDK message slips by."""

import json
import logging
import os
import re
import sys
from collections.abc import Iterable
from urllib.parse import quote_plus

import structlog
from structlog.typing import EventDict, Processor

_CREDENTIALS = re.compile(
    r"""( (?:api_key|access_token|oauth_token|oauth_signature|password)=["']?
        | \bBearer[ ] | \bAuthorization["']?:[ ]?["']?token[ ]
        ) [^\s&"']+
      | (://[^\s/:@]*:) [^\s/@]+ (?=@)""",
    re.IGNORECASE | re.VERBOSE,
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_SHORTEST_SECRET = 6  # Hiding every "x" would garble the logs and protect nothing.
_secrets: set[str] = set()


def keep_secret(secret: str) -> None:
    """Keep `secret` out of every later log line and error message."""
    if len(secret) >= _SHORTEST_SECRET:
        _secrets.update({secret, quote_plus(secret)})


def keep_secrets(settings: Iterable[tuple[str, object]]) -> None:
    """The same for each variable that a key ending in `_env` names."""
    for key, variable in settings:
        if key.endswith("_env") and variable:
            keep_secret(os.environ.get(str(variable), "").strip())


def redact(text: str) -> str:
    """`text` without known secrets, credentials in URLs and headers, or characters that steer a terminal."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return _CONTROLS.sub("\ufffd", _CREDENTIALS.sub(r"\1\2[secret]", text))


def last_words(message: str) -> None:
    """Say why the program ends. Where the logs are JSON, so is this, or their reader would drop it."""
    if any(handler.name == "json" for handler in logging.root.handlers):
        logging.getLogger("bot").error(message)
    else:
        print(redact(message), file=sys.stderr)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        sys.stderr.write(self.format(record) + "\n")


def _as_text(logger: object, level: str, event: EventDict) -> str:
    lines = structlog.dev.ConsoleRenderer(
        colors=False, sort_keys=False, pad_event_to=0, exception_formatter=structlog.dev.plain_traceback
    )
    return redact(lines(logger, level, event))


def _as_json(logger: object, level: str, event: EventDict) -> str:
    """Each value is redacted before it is escaped, which would hide a secret's shape."""
    event = structlog.processors.format_exc_info(logger, level, event)
    return json.dumps({key: each if isinstance(each, int) else redact(str(each)) for key, each in event.items()})


def _note_dry_run(logger: object, level: str, event: EventDict) -> EventDict:
    return {**event, "event": f"dry run: {event['event']}"}


def configure(*, verbose: bool = False, dry_run: bool = False, as_json: bool = False) -> None:
    """Send our own logs and the libraries' warnings to standard error. SDKs never log at debug: they print bodies."""
    stamps: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("iso" if as_json else "%Y-%m-%d %H:%M:%S", utc=True),
    ]
    lines = _as_json if as_json else _as_text
    handler = _Handler()
    handler.name = "json" if as_json else "text"
    handler.setFormatter(structlog.stdlib.ProcessorFormatter(processor=lines, foreign_pre_chain=stamps))
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("bot").setLevel(logging.DEBUG if verbose else logging.INFO)
    structlog.configure(
        processors=[
            structlog.contextvars.merge_contextvars,
            *([_note_dry_run] if dry_run else []),
            *stamps,
            structlog.stdlib.ProcessorFormatter.wrap_for_formatter,
        ],
        logger_factory=structlog.stdlib.LoggerFactory(),
    )
