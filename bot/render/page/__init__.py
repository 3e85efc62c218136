"""Summaries as one self-contained HTML page, each above its whole thread."""
