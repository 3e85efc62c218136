"""Discussions on Stack Overflow and its sister sites. They are only read: the bot does not post there."""
