"""Who hears of a bad argument. The programs are built from bad_calls.c."""

import pytest
from preloading import BUILD, NETLIB, run_preloaded

PROGRAMS = BUILD / "tests" / "blas"
FORTRAN_MESSAGE = " ** On entry to SGEMM parameter number  8 had an illegal value\n"
SIZE_MESSAGE = "Parameter 9 to routine cblas_sgemm was incorrect\n"
OPTION_MESSAGE = "Parameter 2 to routine cblas_ssyrk was incorrect\nIllegal Uplo setting, 7\n"

# The reference library brings default handlers, which exit.
pytestmark = pytest.mark.parametrize(
    "others", [[], [NETLIB / "libblas.so.3"]], ids=["alone", "beside_netlib"]
)


def test_without_a_handler_the_message_is_printed_and_the_call_returns(others):
    result = run_preloaded([PROGRAMS / "blas_bad_calls"], after=others)
    assert result.stdout == ""
    assert result.stderr == FORTRAN_MESSAGE + SIZE_MESSAGE + OPTION_MESSAGE


def test_the_programs_xerbla_hears_of_sizes_from_both_interfaces(others):
    result = run_preloaded([PROGRAMS / "blas_bad_calls_xerbla"], after=others)
    assert result.stdout == "'SGEMM ' 8\n'SGEMM ' 10\n"
    assert result.stderr == OPTION_MESSAGE


def test_the_programs_cblas_xerbla_hears_of_cblas_calls(others):
    result = run_preloaded([PROGRAMS / "blas_bad_calls_cblas_xerbla"], after=others)
    assert result.stdout == "cblas_sgemm 9\ncblas_ssyrk 2\n"
    assert result.stderr == FORTRAN_MESSAGE
