"""How kernels are compiled, and the array types they exchange."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL.

    numba's own `parallel=True` aborts the process when several threads call it, so callers bring
    their own threads.
    """
    options = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}
    return cast(Function, numba.njit(cache=True, **options)(function))


def step(function: Function) -> Function:
    """Compile a function that only kernels call. Having no Python wrapper, it compiles faster."""
    options = {"error_model": "numpy", "no_cfunc_wrapper": True, "no_cpython_wrapper": True}
    return cast(Function, numba.extending.register_jitable(forceinline=True, **options)(function))
