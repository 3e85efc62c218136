"""Failures of the libraries under a model, in one line each. torch is not imported."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from summarizer.errors import ModelError

# torch has an error type for CUDA's allocator alone. Elsewhere it raises a plain RuntimeError.
_NO_MEMORY = re.compile(r"out ?of ?memory|can(?:'t|not) allocate memory|not enough memory|bad_alloc|ALLOC_FAILED", re.I)
_GPU = re.compile(r"CUDA|CUBLAS|MPS")


def cause_of(error: Exception) -> str:
    return str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__


def is_out_of_memory(error: Exception) -> bool:
    return isinstance(error, MemoryError) or bool(_NO_MEMORY.search(repr(error)))


@contextmanager
def enough_memory(task: str) -> Iterator[None]:
    """Raises `ModelError` if memory runs out. `task` completes "to ..."."""
    try:
        yield
    except (MemoryError, OSError, RuntimeError) as error:
        if not is_out_of_memory(error):
            raise
        if _GPU.search(str(error)):
            raise ModelError(
                f'The GPU has too little free memory to {task}. Free some, or use device "cpu".'
            ) from error
        raise ModelError(f"There is too little memory to {task}. Allow the process 1.5 GB or more.") from error
