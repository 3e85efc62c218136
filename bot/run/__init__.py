"""Passes over the trackers, from the poll to the write."""
