"""Trackers and exported files, as threads."""
