"""`bugbrief status`"""

from typing import Annotated

import typer

from bot.cli.options import DEFAULT_CONFIG, ConfigOption
from bot.cli.session import begin


def status(
    url: Annotated[
        str | None, typer.Argument(metavar="[URL]", help="A report, to learn why it has a summary or has none.")
    ] = None,
    config: ConfigOption = DEFAULT_CONFIG,
) -> None:
    """Show each tracker's last poll, quota, pending work and recent writes."""
    from datetime import UTC, datetime

    from bot.admin.status import describe
    from bot.logs import redact
    from bot.store.overview import open_to_read

    settings, now = begin(config), datetime.now(UTC)
    with open_to_read(settings.database) as database:
        if url is None:
            lines = describe(settings, database, now)
        else:
            from bot.admin.why import explain

            lines = explain(url, settings, database, now)
        print(redact("\n".join(lines)))
