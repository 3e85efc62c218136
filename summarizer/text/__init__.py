"""From comments to passages that can be quoted."""
