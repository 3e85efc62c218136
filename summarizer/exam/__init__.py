"""The exam that `bugbrief check` gives a language model."""
