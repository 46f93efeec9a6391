glassmm_add_pytests()

add_executable(glassmm_faulty faulty_gemm.c)
target_link_libraries(glassmm_faulty PRIVATE glassmm_cli)
target_link_options(glassmm_faulty PRIVATE LINKER:--wrap=glass_gemm_i32)

add_executable(cli_test_reference test_reference.c)
set_target_properties(cli_test_reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(cli_test_reference PRIVATE glassmm_inspect PkgConfig::CMOCKA)
add_test(NAME cli.reference COMMAND cli_test_reference)
set_tests_properties(cli.reference PROPERTIES LABELS cli)
