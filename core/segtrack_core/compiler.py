"""How kernels are compiled and cached."""

import contextlib
import functools
import hashlib
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any, cast

import numba
import numpy as np
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys

# Sums may be reordered and fused so that loops vectorise. Infinities and NaN keep their meaning.
FAST_MATH = {"arcp", "contract", "nsz", "reassoc"}
_OPTIONS = {"nogil": True, "fastmath": FAST_MATH, "error_model": "numpy", "no_cfunc_wrapper": True}
_PACKAGE = Path(__file__).parent

# Casts for kernels, which the type checker sees as plain numbers. An unsigned index skips the test for a negative one.
unsigned = cast(Callable[[Any], int], np.uint32)
single = cast(Callable[[Any], float], np.float32)


def kernel[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk."""
    dispatcher = _dispatcher(function)
    with contextlib.suppress(RuntimeError):  # No folder is writable, so compile on every run.
        dispatcher._cache = _ImportAwareCache(function)
    return cast(Function, dispatcher)


def inlined[Function: Callable[..., Any]](function: Function) -> Function:
    """Compile a function that only kernels call. It is inlined into them, so it may take and return lanes."""
    return cast(Function, _dispatcher(function, forceinline=True, no_cpython_wrapper=True))


def _dispatcher(function: Callable[..., Any], **options: bool) -> Any:
    dispatcher = numba.njit(function, **_OPTIONS, **options)
    # Numba would compile a function once more for each constant that a kernel passes to it.
    template_for = dispatcher.get_call_template
    dispatcher.get_call_template = lambda args, kws: template_for(tuple(map(numba.types.unliteral, args)), kws)
    return dispatcher


class _ImportAwareCache(FunctionCache):  # type: ignore[misc]
    """Numba watches only a kernel's own file, and would run stale code after a change to a file that it imports."""

    def _index_key(self, signature: Any, codegen: Any) -> tuple[Any, ...]:
        return *super()._index_key(signature, codegen), _digest(Path(self._py_func.__code__.co_filename))

    def load_overload(self, signature: Any, context: Any) -> Any:
        """Numba would first load all that it needs to compile, which is a fifth of a short command's time."""
        rtsys.initialize(context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(signature, context)


@functools.cache
def _digest(path: Path) -> str:
    """Hash a module together with the modules of this package that it imports, directly or not."""
    source = path.read_text(encoding="utf-8")
    imports = re.findall(rf"^from {__package__}\.([\w.]+) import", source, re.MULTILINE)
    digests = [_digest(_PACKAGE / f"{name.replace('.', '/')}.py") for name in imports]
    return hashlib.sha256("".join([source, *digests]).encode()).hexdigest()
