glassmm_add_pytests()

# A C test that finds no platform exits with 77, unless CI=true.
glassmm_add_inspect_tests(SKIP_RETURN_CODE 77 ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
# It needs no device, so it can run under the sanitizers with the library's tests.
set_property(TEST opencl.formatter APPEND PROPERTY LABELS library)
target_compile_definitions(opencl_test_records PRIVATE GLASSMM_SOURCE="${PROJECT_SOURCE_DIR}")

add_executable(example_offline_host ${PROJECT_SOURCE_DIR}/examples/offline/host.c)
target_link_libraries(example_offline_host PRIVATE glassmm::glassmm OpenCL)

add_subdirectory(backend)
add_executable(opencl_layer_host layer/host.c layer/launches.c layer/programs.c)
set_target_properties(opencl_layer_host PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
# It plays a user's program, so it is built without sanitisers.
target_compile_options(opencl_layer_host PRIVATE -fno-sanitize=all)
target_link_options(opencl_layer_host PRIVATE -fno-sanitize=all)
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
find_package(Threads REQUIRED)
target_link_libraries(opencl_layer_host PRIVATE PkgConfig::OPENCL Threads::Threads)
add_dependencies(opencl_test_layer opencl_layer_host)
target_compile_definitions(opencl_test_layer PRIVATE HOST_PATH="$<TARGET_FILE:opencl_layer_host>"
                           LAYER_PATH="$<TARGET_FILE:glassmm_layer>")
