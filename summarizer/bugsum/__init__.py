"""The `bugsum` method: Liu et al., "How to cherry pick the bug report for better summarization?" (EMSE 2021)."""
