"""When to write, and what the comment looks like."""
