"""Advice that destroys data, weakens security, or brings in code from outside the project."""
