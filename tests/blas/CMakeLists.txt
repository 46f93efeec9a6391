glassmm_add_pytests()

function(add_blas_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE glassmm_blas)
  target_include_directories(${name} PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
endfunction()

foreach(name far_offsets long_operands)
  add_blas_program(blas_test_${name} test_${name}.c)
  target_link_libraries(blas_test_${name} PRIVATE PkgConfig::CMOCKA m)
  add_test(NAME blas.${name} COMMAND blas_test_${name})
  set_tests_properties(blas.${name} PROPERTIES LABELS blas)
endforeach()

# One faulty program, with each choice of error handler. test_errors.py runs them.
add_blas_program(blas_bad_calls bad_calls.c)
add_blas_program(blas_bad_calls_xerbla bad_calls.c own_xerbla.c)
add_blas_program(blas_bad_calls_cblas_xerbla bad_calls.c own_cblas_xerbla.c)
