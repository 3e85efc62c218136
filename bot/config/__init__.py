"""`bot.toml`: its keys, and reading it."""
