"""Launchpad projects and distribution source packages, over the `devel` API."""
