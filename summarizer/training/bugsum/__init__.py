"""Rebuild the weights of `bugsum` from a data folder."""
