"""Lets a package offer names without importing them until they are used (PEP 562)."""

from collections.abc import Callable, Collection, Sequence
from importlib import import_module


def lazily(package: str, names: Collection[str], modules: Sequence[str]) -> Callable[[str], object]:
    """A `__getattr__` for `package`, which finds each of `names` in the first of its `modules` that has it."""

    def find(name: str) -> object:
        for module in modules if name in names else ():
            if found := getattr(import_module(f"{package}.{module}"), name, None):
                return found
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find
