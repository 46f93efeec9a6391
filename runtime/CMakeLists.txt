# Built for AArch64 only. The command finds these in lib/glassmm/aarch64.
add_executable(glassmm_product_runner product_runner.c)
target_include_directories(glassmm_product_runner PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(glassmm_product_runner PRIVATE glassmm_static)
set_target_properties(glassmm_product_runner PROPERTIES
  OUTPUT_NAME product-runner RUNTIME_OUTPUT_DIRECTORY ${GLASSMM_ARM_SUPPORT_DIR})

add_subdirectory(harness)
