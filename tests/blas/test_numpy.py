"""numpy's @ with the library preloaded. Its integer @, which uses no BLAS, gives the right answer."""

import sys

import pytest
from preloading import run_preloaded, shapes_logged

SCRIPT = """
import sys
import numpy as np

random = np.random.default_rng(1)
integers = {name: random.integers(-8, 9, shape) for name, shape in
            dict(A=(211, 157), B=(157, 190), x=157, y=211, z=3 * 157).items()}
for dtype in np.float32, np.float64:
    product = eval(sys.argv[1], {name: value.astype(dtype) for name, value in integers.items()})
    assert product.dtype == dtype
    np.testing.assert_array_equal(product, eval(sys.argv[1], dict(integers)))
"""


@pytest.mark.parametrize(
    "expression",
    [
        "A @ B",
        "B.T @ A.T",
        "A @ A.T",
        "A.T @ A",
        "A @ x",
        "y @ A",
        "A @ z[::3]",
        "A @ B[:, 5]",
        "A[3:100, 7:60] @ B[1:54, 9:]",
        "A[::2, 1:] @ A[::2, 1:].T",
    ],
)
def test_matmul_runs_here_and_is_exact(expression):
    result = run_preloaded([sys.executable, "-c", SCRIPT, expression], verbose=True)
    assert {dtype for dtype, *_ in shapes_logged(result.stderr)} == {"f32", "f64"}
