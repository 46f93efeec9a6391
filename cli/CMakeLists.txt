find_library(CSV_LIBRARY csv REQUIRED)

# Apart from the executable, so that the tests can link the same objects to a faulty library.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(glassmm_cli OBJECT ${sources})
target_link_libraries(glassmm_cli PUBLIC glassmm_inspect ${CSV_LIBRARY})

add_executable(glassmm_command)
set_target_properties(glassmm_command PROPERTIES OUTPUT_NAME glassmm)
target_link_libraries(glassmm_command PRIVATE glassmm_cli)
