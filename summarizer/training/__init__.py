"""Rebuilds the shipped weights. Nothing that runs the bot imports this."""
