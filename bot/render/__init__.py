"""What a summary looks like: as a comment on a tracker, and in a terminal."""
