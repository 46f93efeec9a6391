# The archive that the command links with a user's kernel: once for this machine, once for AArch64.
enable_language(ASM)

# It is linked by the user's compiler, without a sanitiser's runtime or this compiler's LTO plugin. With no
# line information, none of its frames is taken for the user's.
set(CMAKE_INTERPROCEDURAL_OPTIMIZATION OFF)
add_library(glassmm_harness STATIC context.c main.c memory.c signals.c threads.c)
target_compile_options(glassmm_harness PRIVATE -fno-sanitize=all -fno-lto -g0 -fasynchronous-unwind-tables
                                               -U_FORTIFY_SOURCE)
target_include_directories(glassmm_harness PRIVATE ${PROJECT_SOURCE_DIR})

if(CMAKE_SYSTEM_PROCESSOR MATCHES "aarch64|arm64")
  target_sources(glassmm_harness PRIVATE trampoline_aarch64.S ../sme_abi.S)
else()
  target_sources(glassmm_harness PRIVATE trampoline_x86_64.S)
endif()

if(GLASSMM_HOST_BUILD)
  set_target_properties(glassmm_harness PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${GLASSMM_ARM_SUPPORT_DIR})
else()
  set_target_properties(glassmm_harness PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${GLASSMM_SUPPORT_DIR})
  add_dependencies(glassmm_command glassmm_harness)
endif()
