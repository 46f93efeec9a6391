glassmm_add_pytests()
glassmm_add_inspect_tests()

add_executable(a64_effects a64_effects.c)
set_target_properties(a64_effects PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(a64_effects PRIVATE glassmm_inspect)
