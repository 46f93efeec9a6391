# What the SME back ends owe beyond a right C. Part of the AArch64 build.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(multiply_once multiply_once.c)
target_link_libraries(multiply_once PRIVATE glassmm_static)
add_executable(test_outer test_outer.c)
target_link_libraries(test_outer PRIVATE library_checks)
add_executable(test_calls test_calls.c probes.S ${PROJECT_SOURCE_DIR}/runtime/sme_abi.S)
target_link_libraries(test_calls PRIVATE library_checks)
target_compile_options(test_calls PRIVATE -ffixed-x18)
add_executable(test_routines test_routines.c ${PROJECT_SOURCE_DIR}/runtime/sme_abi.S)
add_executable(stray_sve stray_sve.S)
target_link_options(stray_sve PRIVATE -nostdlib)

# The streaming length differs from the other, so that taking one for the other shows.
set(cpu max,sme_fa64=off,sme-default-vector-length=64,sve-default-vector-length=32)
glassmm_add_qemu_test(arm.calls.sme CPU ${cpu} COMMAND test_calls sme)
glassmm_add_qemu_test(arm.calls.sme2 SME2 CPU ${cpu} COMMAND test_calls sme2)
# QEMU 7.2 gets the 8-bit UMOPA wrong, and runs out of memory mapping the far operands.
glassmm_add_qemu_test(arm.outer.sme SME2 CPU ${cpu} COMMAND test_outer sme)
glassmm_add_qemu_test(arm.outer.sme2 SME2 CPU ${cpu} COMMAND test_outer sme2)
glassmm_add_qemu_test(arm.routines.sme CPU ${cpu} COMMAND test_routines)
glassmm_add_qemu_test(arm.routines.without_sme CPU cortex-a53 COMMAND test_routines)

glassmm_add_pytests()
