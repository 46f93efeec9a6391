# What the command builds an OpenCL kernel's twin with. The flags are the harness's, for the same reasons.
enable_language(ASM)
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_library(glassmm_twin STATIC group.c scout.c switch.S)
target_compile_options(glassmm_twin PRIVATE -fno-sanitize=all -fno-lto -g0)
target_include_directories(glassmm_twin PRIVATE ${PROJECT_SOURCE_DIR})
set_target_properties(glassmm_twin PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${GLASSMM_SUPPORT_DIR})
add_dependencies(glassmm_command glassmm_twin)

configure_file(builtins.cl ${GLASSMM_SUPPORT_DIR}/twin-builtins.cl COPYONLY)
