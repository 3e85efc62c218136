"""What is known of a report, and what to do about it."""
