"""How kernels are compiled, and the array types they exchange.

numba is imported when the first kernel is called, so a call that computes nothing never loads it.
"""

import hashlib
import threading
from collections.abc import Callable, Iterator
from functools import wraps
from types import CodeType, ModuleType
from typing import Any, TypeVar, cast

import numpy as np
from numpy.typing import NDArray

Bools = NDArray[np.bool_]
Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

Function = TypeVar("Function", bound=Callable[..., Any])

_is_registered: dict[Callable[..., Any], bool] = {}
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
                compiled = compiled or _compile(function, arguments)
        return compiled(*arguments)

    return cast(Function, call)


def step(function: Function) -> Function:
    """Compile a function that only kernels call, into each of them."""
    _is_registered[function] = False
    return function


def _compile(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    import numba
    from numba.extending import register_jitable

    steps: list[Callable[..., Any]] = []
    ingredients = repr(list(_ingredients(function.__code__, function.__globals__, steps)))
    # The cache's index pickles the classes of named tuples, and fails if one is gone.
    ingredients += repr([type(each) for each in arguments if isinstance(each, tuple)])
    for each in steps:
        if not _is_registered[each]:
            register_jitable(forceinline=True, error_model="numpy")(each)
            _is_registered[each] = True
    # numba's cache watches only the kernel's own file. It files code under the function's name, so
    # a digest in the name makes it notice a step or a constant that has changed in another file.
    function.__qualname__ += "_" + hashlib.sha256(ingredients.encode()).hexdigest()[:12]
    return numba.njit(cache=True, nogil=True, error_model="numpy")(function)


def _ingredients(
    code: CodeType, scope: dict[str, Any], steps: list[Callable[..., Any]]
) -> Iterator[object]:
    """The code and constants that are compiled into a function. Adds the steps it calls."""
    yield code.co_code, code.co_names
    named = [scope.get(name) for name in code.co_names]
    modules = [vars(each) for each in named if isinstance(each, ModuleType)]
    named += [module.get(name) for module in modules for name in code.co_names]
    for value in (*code.co_consts, *named):
        if isinstance(value, CodeType):
            yield from _ingredients(value, scope, steps)
        elif isinstance(value, np.ndarray):
            yield value.tobytes()
        elif isinstance(value, int | float | str | bytes | tuple | np.generic):
            yield value
        elif callable(value) and value in _is_registered and value not in steps:
            steps.append(value)
            yield from _ingredients(value.__code__, value.__globals__, steps)
