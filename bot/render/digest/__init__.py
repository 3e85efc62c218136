"""One overview of many long reports."""
