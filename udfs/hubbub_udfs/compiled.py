"""How kernels are compiled, and the array types they exchange.

numba is imported when the first kernel is called, so a call that computes nothing never loads it.
"""

import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])

# Without numba's runtime, compiled code cannot allocate, and so counts no references. It then
# compiles sooner, runs faster and loads without the compiler.
_OPTIONS = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}

_new_steps: list[Callable[..., Any]] = []
_loading = threading.Lock()


def kernel(function: Function) -> Function:
    """Compile a function that Python calls. It is cached on disk and releases the GIL.

    numba's own `parallel=True` aborts the process when several threads call it, so callers bring
    their own threads.
    """
    compiled: Callable[..., Any] | None = None

    @wraps(function)
    def call(*arguments: Any) -> Any:
        nonlocal compiled
        if compiled is None:
            with _loading:
                compiled = compiled or _dispatcher(function)
        return compiled(*arguments)

    return cast(Function, call)


def step(function: Function) -> Function:
    """Compile a function that only kernels call. Having no Python wrapper, it compiles faster."""
    _new_steps.append(function)
    return function


def register_steps() -> None:
    """Let numba compile calls to the steps that have been imported so far."""
    from numba.extending import register_jitable

    while _new_steps:
        register_jitable(forceinline=True, no_cpython_wrapper=True, **_OPTIONS)(_new_steps.pop())


def _dispatcher(function: Callable[..., Any]) -> Any:
    import numba
    from numba.core.caching import FunctionCache

    class Cache(FunctionCache):  # type: ignore[misc]
        """numba's own first imports all that compiling needs, SciPy included, even for a hit."""

        def load_overload(self, signature: Any, context: Any) -> Any:
            with self._guard_against_spurious_io_errors():
                if found := self._load_overload(signature, context):
                    return found
            register_steps()
            return None

    dispatcher = numba.njit(nogil=True, **_OPTIONS)(function)
    dispatcher._cache = Cache(function)
    return dispatcher
