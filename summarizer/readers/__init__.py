"""Readers say what each passage states, and which replies judge it."""
