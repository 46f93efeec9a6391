# Part of the AArch64 build. The programs run on the example's start-up code.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
set(example ${PROJECT_SOURCE_DIR}/examples/baremetal)

add_executable(faulty.elf faulty.c ${example}/main.c ${example}/arguments.c)
target_link_libraries(faulty.elf PRIVATE board matmul_kernels)
target_link_options(faulty.elf PRIVATE LINKER:--wrap=matmul_four_tiles)

add_executable(manners.elf manners.c watched_call.S)
target_link_libraries(manners.elf PRIVATE board matmul_kernels)

add_executable(workspaces.elf workspaces.c)
target_link_libraries(workspaces.elf PRIVATE board)

glassmm_add_pytests()
