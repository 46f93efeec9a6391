# The child that holds the OpenCL driver, so that a kernel or a driver that dies takes nothing with it.
add_executable(glassmm_opencl_runner describe.c main.c serve.c windows.c)
target_link_libraries(glassmm_opencl_runner PRIVATE glassmm_inspect)
set_target_properties(glassmm_opencl_runner PROPERTIES
  OUTPUT_NAME opencl-runner RUNTIME_OUTPUT_DIRECTORY ${GLASSMM_SUPPORT_DIR})
add_dependencies(glassmm_command glassmm_opencl_runner)
