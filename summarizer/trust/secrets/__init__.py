"""Credentials and personal data, which are never quoted and never sent to a language model."""
