"""Logs go to standard error, with secrets taken out last of all, so that no traceback or SDK message slips by."""

import logging
import re
import sys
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


def redact(text: str) -> str:
    """`text` without known secrets, credentials in URLs and headers, or characters that steer a terminal."""
    for secret in sorted(_secrets, key=len, reverse=True):
        text = text.replace(secret, "[secret]")
    return _CONTROLS.sub("\ufffd", _CREDENTIALS.sub(r"\1\2[secret]", text))


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        sys.stderr.write(redact(self.format(record)) + "\n")


def _note_dry_run(logger: object, level: str, event: EventDict) -> EventDict:
    return {**event, "event": f"dry run: {event['event']}"}


def configure(*, verbose: bool = False, dry_run: bool = False) -> None:
    """Send our own logs and the libraries' warnings to standard error. SDKs never log at debug: they print bodies."""
    stamps: list[Processor] = [
        structlog.processors.add_log_level,
        structlog.processors.TimeStamper("%Y-%m-%d %H:%M:%S", utc=True),
    ]
    lines = structlog.dev.ConsoleRenderer(
        colors=False, sort_keys=False, pad_event_to=0, exception_formatter=structlog.dev.plain_traceback
    )
    handler = _Handler()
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
