"""When to write, and what the comment looks like.

The names in `__all__` are the public API (docs/api.md). They are imported on first use, to keep start-up lean.
"""

from typing import TYPE_CHECKING

from summarizer.exports import lazily

__all__ = ["load_threads", "render_markdown", "render_page"]

if TYPE_CHECKING:
    from bot.api import load_threads, render_markdown
    from bot.render.page.document import render_page
else:
    __getattr__ = lazily(__name__, __all__, ["api", "render.page.document"])
