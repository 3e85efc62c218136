"""GitHub and GitHub Enterprise, through PyGithub. Only `connector` and what it imports load the SDK."""
