glassmm_add_pytests()

file(GLOB files CONFIGURE_DEPENDS test_*.c)
foreach(file IN LISTS files)
  get_filename_component(name ${file} NAME_WE)
  add_executable(check_${name} ${file})
  set_target_properties(check_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(check_${name} PRIVATE glassmm_inspect PkgConfig::CMOCKA)
  string(REGEX REPLACE "^test_" "check." test ${name})
  add_test(NAME ${test} COMMAND check_${name})
  set_tests_properties(${test} PROPERTIES LABELS check)
endforeach()

add_executable(a64_effects a64_effects.c)
set_target_properties(a64_effects PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(a64_effects PRIVATE glassmm_inspect)

# It builds kernels, so it lies where the command does and finds the same harness.
set_target_properties(check_test_runner PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_compile_definitions(check_test_runner PRIVATE DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")
add_dependencies(check_test_runner glassmm_harness)
