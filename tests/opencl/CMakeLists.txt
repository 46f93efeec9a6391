glassmm_add_pytests()

# A C test that finds no platform exits with 77, unless CI=true.
file(GLOB files CONFIGURE_DEPENDS test_*.c)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_executable(opencl_${name} ${file})
  set_target_properties(opencl_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(opencl_${name} PRIVATE glassmm_inspect PkgConfig::CMOCKA)
  target_compile_definitions(opencl_${name} PRIVATE GLASSMM_OPENCL_DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")
  string(REGEX REPLACE "^test_" "opencl." test ${name})
  add_test(NAME ${test} COMMAND opencl_${name})
  set_tests_properties(${test} PROPERTIES LABELS opencl SKIP_RETURN_CODE 77
                       ENVIRONMENT POCL_CACHE_DIR=${PROJECT_BINARY_DIR}/pocl-cache)
endforeach()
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
