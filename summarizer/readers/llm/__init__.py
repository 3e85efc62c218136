"""A language model behind an OpenAI-compatible endpoint. It answers with ids, so no word of its own is shown."""
