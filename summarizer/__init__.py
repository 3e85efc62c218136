"""From a thread to its summary, with no tracker and no database."""
