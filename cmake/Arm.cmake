# Builds this source tree once more, for AArch64, in BUILD/aarch64. ArmSubBuild.cmake is the other side.
include(ExternalProject)

set(arm_build ${PROJECT_BINARY_DIR}/aarch64)

# Sets the variable to whether aarch64.cmake's compiler can link a program. A "no" is asked again next time.
function(glassmm_probe_arm_toolchain result)
  if(${result})
    return()
  endif()
  include(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/aarch64.cmake)
  separate_arguments(flags UNIX_COMMAND "${CMAKE_EXE_LINKER_FLAGS_INIT}")
  set(probe ${PROJECT_BINARY_DIR}/CMakeFiles/arm-probe)
  file(WRITE ${probe}.c "#include <pthread.h>\nint main(void) { return !pthread_self(); }\n")
  execute_process(COMMAND ${CMAKE_C_COMPILER} --target=${CMAKE_C_COMPILER_TARGET} ${flags} ${probe}.c -o ${probe}
                  RESULT_VARIABLE status OUTPUT_QUIET ERROR_QUIET)
  string(COMPARE EQUAL "${status}" 0 works)
  set(${result} ${works} CACHE INTERNAL "")
endfunction()

# Also links the emulator from where the command looks for it.
function(glassmm_find_qemu path has_sme2)
  execute_process(COMMAND ${PROJECT_SOURCE_DIR}/scripts/find-qemu
                  OUTPUT_VARIABLE qemu OUTPUT_STRIP_TRAILING_WHITESPACE RESULT_VARIABLE status)
  file(REMOVE ${GLASSMM_SUPPORT_DIR}/qemu-aarch64)
  if(qemu)
    file(MAKE_DIRECTORY ${GLASSMM_SUPPORT_DIR})
    file(CREATE_LINK ${qemu} ${GLASSMM_SUPPORT_DIR}/qemu-aarch64 SYMBOLIC)
  endif()
  string(COMPARE EQUAL "${status}" 0 recent)
  set(${path} "${qemu}" PARENT_SCOPE)
  set(${has_sme2} ${recent} PARENT_SCOPE)
endfunction()

glassmm_find_qemu(GLASSMM_QEMU GLASSMM_QEMU_HAS_SME2)
glassmm_probe_arm_toolchain(GLASSMM_ARM_TOOLCHAIN_WORKS)
if(NOT GLASSMM_ARM_TOOLCHAIN_WORKS)
  message(NOTICE "glassmm: clang-19 cannot link an AArch64 program here, so the emulated Arm back ends are "
                 "left out. docs/install.md lists what they need.")
  return()
endif()

ExternalProject_Add(glassmm_arm
  SOURCE_DIR ${PROJECT_SOURCE_DIR}
  BINARY_DIR ${arm_build}
  PREFIX ${arm_build}/steps
  # The host's CFLAGS may name an x86 CPU, so they are not passed on.
  CONFIGURE_COMMAND ${CMAKE_COMMAND} -E env --unset=CFLAGS --unset=ASMFLAGS --unset=LDFLAGS
    ${CMAKE_COMMAND} -S <SOURCE_DIR> -B <BINARY_DIR> -G ${CMAKE_GENERATOR} --log-level=NOTICE
    --toolchain ${CMAKE_CURRENT_LIST_DIR}/aarch64.cmake --no-warn-unused-cli
    "-DCMAKE_C_COMPILER_LAUNCHER=${CMAKE_C_COMPILER_LAUNCHER}"
    -DGLASSMM_HOST_BUILD=${PROJECT_BINARY_DIR}
    -DGLASSMM_BUILD_COMMAND=OFF
    -DGLASSMM_INSTALL=OFF
    -DGLASSMM_BUILD_TESTS=${GLASSMM_BUILD_TESTS}
    -DGLASSMM_WERROR=${GLASSMM_WERROR}
    -DGLASSMM_QEMU=${GLASSMM_QEMU}
    -DGLASSMM_QEMU_HAS_SME2=${GLASSMM_QEMU_HAS_SME2}
  BUILD_COMMAND ${CMAKE_COMMAND} --build <BINARY_DIR>
  BUILD_ALWAYS ON
  INSTALL_COMMAND ""
  STEP_TARGETS configure)

if(GLASSMM_BUILD_TESTS)
  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/CMakeFiles/arm-tests.cmake CONTENT "subdirs([[@arm_build@]])\n" @ONLY)
  set_property(DIRECTORY APPEND PROPERTY TEST_INCLUDE_FILES ${PROJECT_BINARY_DIR}/CMakeFiles/arm-tests.cmake)
endif()
