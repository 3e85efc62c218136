"""`/summarize` commands: finding them, who may give them, and taking each in once."""
