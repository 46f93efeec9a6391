# The library's OpenCL back end, judged by the checks of tests/library.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
add_library(backend_rig STATIC rig.c)
target_link_libraries(backend_rig PUBLIC library_harness glassmm_inspect)

foreach(name calls products tuning)
  add_executable(backend_test_${name} test_${name}.c)
  target_link_libraries(backend_test_${name} PRIVATE backend_rig)
  add_test(NAME opencl.backend_${name} COMMAND backend_test_${name})
  set_tests_properties(opencl.backend_${name} PROPERTIES LABELS opencl SKIP_RETURN_CODE 77
                       ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
endforeach()
