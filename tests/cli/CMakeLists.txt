glassmm_add_pytests()

add_executable(glassmm_faulty faulty_gemm.c)
target_link_libraries(glassmm_faulty PRIVATE glassmm_cli)
target_link_options(glassmm_faulty PRIVATE LINKER:--wrap=glass_gemm_i32)

foreach(name peak process reference)
  add_executable(cli_test_${name} test_${name}.c)
  set_target_properties(cli_test_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(cli_test_${name} PRIVATE glassmm_inspect PkgConfig::CMOCKA)
  add_test(NAME cli.${name} COMMAND cli_test_${name})
  set_tests_properties(cli.${name} PROPERTIES LABELS cli)
endforeach()
target_link_options(cli_test_peak PRIVATE LINKER:--wrap=peak_measure)
