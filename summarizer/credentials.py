"""Tokens come from the environment. A config names the variable, and never holds the secret."""

import os
import re
from typing import Annotated

from pydantic import AfterValidator

from summarizer.errors import InputError

_LOOKS_SECRET = re.compile(r"gh[pousr]_.*|github_pat_.*|(?:hf|gsk|sk)_\w*[a-z]\w{15,}|AIza.*|[A-Za-z0-9]{40,}")


def _not_the_secret(name: str) -> str:
    # Later messages show the variable's name, so a secret pasted here must stop now.
    if not name.isidentifier() or _LOOKS_SECRET.fullmatch(name):
        raise ValueError('must be the name of an environment variable, such as "TRACKER_TOKEN", not the secret')
    return name


VariableName = Annotated[str, AfterValidator(_not_the_secret)]


def secret_from(variable: str) -> str:
    """Read a token from the environment."""
    if secret := os.environ.get(variable, "").strip():
        return secret
    raise InputError(f"The environment variable {variable} is empty or not set. Put the token in it.")
