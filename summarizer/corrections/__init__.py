"""What maintainers put right in a summary, line by line, after any method has chosen it."""
