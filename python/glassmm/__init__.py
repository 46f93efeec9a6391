"""Fast matrix products of float32, float64 and int32 numpy arrays."""

from typing import Any, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _native

__all__ = ["matmul"]
__version__: str = _native.version

_Array = NDArray[Any]
_Shape = tuple[int, ...]
_Out = TypeVar("_Out", bound=_Array)
_DTYPES = frozenset(map(np.dtype, ["float32", "float64", "int32"]))


@overload
def matmul(a: ArrayLike, b: ArrayLike, /, out: None = None) -> Any: ...
@overload
def matmul(a: ArrayLike, b: ArrayLike, /, out: _Out) -> _Out: ...
def matmul(a: ArrayLike, b: ArrayLike, /, out: _Array | None = None) -> Any:
    """Returns a @ b by numpy's rules, and lets other threads run meanwhile.

    A 1-D `a` is a row and a 1-D `b` a column; two of them give a scalar. Axes before the last two
    are stacks, and broadcast. The operands' common dtype must be float32, float64 or int32, which
    wraps modulo 2**32. `out` receives the product and is returned; it may overlap the operands.

    Raises TypeError for a wrong dtype, and ValueError for a wrong shape or a read-only `out`.
    """
    a, b = np.asarray(a), np.asarray(b)
    dtype = _product_dtype(a, b)
    shape = _product_shape(a.shape, b.shape)
    if out is None:
        product = np.empty(shape, dtype)
        _multiply(a, b, product)
        return product if shape else product[()]

    _check_out(out, shape, dtype)
    target = np.asarray(out)
    if (
        target.dtype == dtype
        and _native.is_usable(_with_both_axes(target, a, b))
        and not _may_overlap(target, a)
        and not _may_overlap(target, b)
    ):
        _multiply(a, b, target)
    else:
        np.copyto(target, matmul(a, b))
    return out


def _product_dtype(a: _Array, b: _Array) -> np.dtype[Any]:
    if a.dtype.kind in "biuf" and b.dtype.kind in "biuf":
        dtype = np.promote_types(a.dtype, b.dtype)
        if dtype in _DTYPES:
            return dtype
    raise TypeError(
        f"cannot multiply {a.dtype} by {b.dtype}: the product must be float32, float64 or int32; "
        "convert the operands with astype(), or use numpy.matmul"
    )


def _product_shape(a: _Shape, b: _Shape) -> _Shape:
    if not a or not b:
        raise ValueError(f"cannot multiply shapes {a} and {b}: an operand is a scalar; use * to scale")
    depth, columns = (b[0], ()) if len(b) == 1 else (b[-2], b[-1:])
    if a[-1] != depth:
        raise ValueError(f"cannot multiply shapes {a} and {b}: the inner sizes {a[-1]} and {depth} differ")
    try:
        stack = a[:-2] if a[:-2] == b[:-2] else np.broadcast_shapes(a[:-2], b[:-2])
    except ValueError:
        raise ValueError(
            f"cannot multiply shapes {a} and {b}: the stacks {a[:-2]} and {b[:-2]} do not broadcast"
        ) from None
    return stack + a[-2:-1] + columns


def _check_out(out: object, shape: _Shape, dtype: np.dtype[Any]) -> None:
    if not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a numpy array, not {type(out).__name__}")
    if out.shape != shape:
        raise ValueError(f"out has shape {out.shape}, but the product has shape {shape}")
    if not out.flags.writeable:
        raise ValueError("out is read-only")
    if out.dtype != dtype and not np.can_cast(dtype, out.dtype, "same_kind"):
        raise TypeError(f"out has dtype {out.dtype}, which cannot hold a {dtype} product")


def _may_overlap(x: _Array, y: _Array) -> bool:
    """Tells blocks of one matrix apart, though their bounds interleave. An exact answer can take hours."""
    return np.may_share_memory(x, y, 1000)


def _with_both_axes(c: _Array, a: _Array, b: _Array) -> _Array:
    """A view of the product with the axes that 1-D operands take away."""
    if b.ndim == 1:
        c = c[..., None]
    return c[..., None, :] if a.ndim == 1 else c


def _usable(operand: _Array, dtype: np.dtype[Any]) -> _Array:
    """The operand itself if the library can read it, or else a copy."""
    if operand.dtype == dtype and _native.is_usable(operand):
        return operand
    # A matrix that is repeated along a stack is copied once.
    distinct = tuple(slice(None if stride else 1) for stride in operand.strides[:-2])
    return operand[distinct].astype(dtype, order="C")


def _multiply(a: _Array, b: _Array, c: _Array) -> None:
    if c.size:
        _native.multiply(
            _usable(a[None, :] if a.ndim == 1 else a, c.dtype),
            _usable(b[:, None] if b.ndim == 1 else b, c.dtype),
            _with_both_axes(c, a, b),
        )
