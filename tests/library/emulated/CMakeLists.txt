# The sweep on emulated Arm CPUs. Part of the AArch64 build.
include(../Sweep.cmake)

glassmm_add_qemu_test(arm.sweep.neon CPU cortex-a53 COMMAND sweep --quick neon)
