# Uses glassmm as other projects do: installed, as a .deb, and through FetchContent.

# Built here too, to hold the example to the project's warnings and static analysis.
add_executable(example_multiply ${PROJECT_SOURCE_DIR}/examples/library/multiply.c)
target_link_libraries(example_multiply PRIVATE glassmm::glassmm)

# The consumers are ordinary programs, which cannot link a sanitised library.
if(GLASSMM_INSTALL AND GLASSMM_BUILD_COMMAND AND NOT GLASSMM_SANITIZE)
  glassmm_add_pytests()
endif()
