# The sweeps on emulated Arm CPUs. Part of the AArch64 build.
include(../Sweep.cmake)
add_executable(sweep_outer ../sweep_outer.c)
target_link_libraries(sweep_outer PRIVATE library_checks)

function(add_sweep name)
  glassmm_add_qemu_test(arm.sweep.${name} ${ARGN})
  glassmm_record_sweep(arm.sweep.${name})
endfunction()

# An Armv8.0 core, which traps on any later instruction.
add_sweep(neon CPU cortex-a53 COMMAND sweep --quick neon)

if(NOT GLASSMM_QEMU_HAS_SME2)
  set(sme_options --no-i32)
  glassmm_add_skipped_test(arm.sweep.sme.i32 "int32 on SME was skipped: QEMU 7.2 gets UMOPA wrong, and 10.2 does not")
endif()

# Without FA64 a NEON instruction traps in streaming mode, as it does on real parts.
foreach(bytes 16 32 64 128 256)
  math(EXPR bits "8 * ${bytes}")
  set(cpu max,sme_fa64=off,sme-default-vector-length=${bytes})
  add_sweep(sme.${bits} CPU ${cpu} COMMAND sweep_outer sme ${bits} ${sme_options})
  add_sweep(sme2.${bits} SME2 CPU ${cpu} COMMAND sweep_outer sme2 ${bits})
endforeach()

glassmm_add_pytests()
