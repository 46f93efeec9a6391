find_library(CSV_LIBRARY csv REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(glassmm_command ${sources})
set_target_properties(glassmm_command PROPERTIES OUTPUT_NAME glassmm)
target_link_libraries(glassmm_command PRIVATE glassmm_inspect ${CSV_LIBRARY})
