# The sweep and its checks. They need only libc, so the AArch64 build has them too.
set(checks support/bad_arguments.c support/checks.c support/operand.c support/product.c support/routes.c
           support/sweeping.c)
list(TRANSFORM checks PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_library(library_checks STATIC ${checks})
target_include_directories(library_checks PUBLIC ${CMAKE_CURRENT_LIST_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(library_checks PUBLIC glassmm_static m)
target_link_options(library_checks INTERFACE LINKER:--wrap=gmm_cpu_l2_bytes,--wrap=gmm_workspace_bytes)

add_executable(sweep ${CMAKE_CURRENT_LIST_DIR}/sweep.c)
target_link_libraries(sweep PRIVATE library_checks)

# Makes a test a sweep: it records the back ends that it found right, for the tests kernels.* to read.
set(sweep_records ${GLASSMM_MAIN_BUILD}/tests/swept)
file(MAKE_DIRECTORY ${sweep_records})
function(glassmm_record_sweep test)
  set_tests_properties(${test} PROPERTIES FIXTURES_SETUP sweeps ENVIRONMENT SWEEP_RECORDS=${sweep_records})
endfunction()
