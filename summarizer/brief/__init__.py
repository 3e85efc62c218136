"""The default method: from a reading to the most believable, sure and unredundant lines."""
