"""Bugzilla 5.0, 5.2 and Mozilla's fork, over the REST API."""
