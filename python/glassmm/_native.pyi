from typing import Any

from numpy.typing import NDArray

version: str

def is_usable(array: NDArray[Any], /) -> bool: ...
def multiply(a: NDArray[Any], b: NDArray[Any], c: NDArray[Any], /) -> None: ...
