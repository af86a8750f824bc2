"""The one way that loops are compiled."""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable)


def kernel(function: Function) -> Function:
    """Compile once per installation, and run without the GIL so that the window and the other core go on."""
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy")(function))
