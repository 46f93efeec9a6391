# The sweep and its checks. They need only libc, so the AArch64 build has them too.
set(checks support/bad_arguments.c support/checks.c support/operand.c support/product.c support/routes.c)
list(TRANSFORM checks PREPEND ${CMAKE_CURRENT_LIST_DIR}/)
add_library(library_checks STATIC ${checks})
target_include_directories(library_checks PUBLIC ${CMAKE_CURRENT_LIST_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(library_checks PUBLIC glassmm_static m)
target_link_options(library_checks INTERFACE LINKER:--wrap=gmm_cpu_l2_bytes)

add_executable(sweep ${CMAKE_CURRENT_LIST_DIR}/sweep.c)
target_link_libraries(sweep PRIVATE library_checks)
