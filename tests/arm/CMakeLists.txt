# What the SME back ends owe beyond a right C. Part of the AArch64 build.
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

add_executable(multiply_once multiply_once.c)
target_link_libraries(multiply_once PRIVATE glassmm_static)
add_executable(test_grids test_grids.c)
target_link_libraries(test_grids PRIVATE library_checks)
add_executable(test_calls test_calls.c probes.S ${PROJECT_SOURCE_DIR}/runtime/sme_abi.S)
target_link_libraries(test_calls PRIVATE library_checks)
target_compile_options(test_calls PRIVATE -ffixed-x18)
add_executable(test_routines test_routines.c ${PROJECT_SOURCE_DIR}/runtime/sme_abi.S)
add_executable(stray_sve stray_sve.S)
target_link_options(stray_sve PRIVATE -nostdlib)

foreach(bytes 16 32 64 128 256)
  math(EXPR bits "${bytes} * 8")
  set(cpu max,sme_fa64=off,sme-default-vector-length=${bytes})
  glassmm_add_qemu_test(arm.grids.sme.${bits} CPU ${cpu} COMMAND test_grids sme)
  glassmm_add_qemu_test(arm.grids.sme2.${bits} SME2 CPU ${cpu} COMMAND test_grids sme2)
endforeach()

# The streaming length differs from the other, so that taking one for the other shows.
set(cpu max,sme_fa64=off,sme-default-vector-length=64,sve-default-vector-length=32)
glassmm_add_qemu_test(arm.calls.sme CPU ${cpu} COMMAND test_calls sme)
glassmm_add_qemu_test(arm.calls.sme2 SME2 CPU ${cpu} COMMAND test_calls sme2)
glassmm_add_qemu_test(arm.routines.sme CPU ${cpu} COMMAND test_routines)
glassmm_add_qemu_test(arm.routines.without_sme CPU cortex-a53 COMMAND test_routines)

glassmm_add_pytests()
