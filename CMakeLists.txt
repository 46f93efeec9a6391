cmake_minimum_required(VERSION 3.21)
project(glassmm VERSION 0.1.0 DESCRIPTION "Matrix multiplication you can see through" LANGUAGES C)

# A project that pulls glassmm in gets the library alone, which needs only libc and pthreads.
option(GLASSMM_BUILD_COMMAND "Build the glassmm command" ${PROJECT_IS_TOP_LEVEL})
option(GLASSMM_BUILD_ARM "With the command, build what it runs on an emulated Arm CPU" ON)
option(GLASSMM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(GLASSMM_INSTALL "Add the install rules" ${PROJECT_IS_TOP_LEVEL})

# Inside a project with no build type the kernels would be unoptimised. That project's own flags come later, and win.
if(NOT PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  string(PREPEND CMAKE_C_FLAGS "-O2 ")
endif()

include(GNUInstallDirs)
include(cmake/Flags.cmake)

# GLASSMM_HOST_BUILD is set only in the AArch64 build, and names the build that holds it.
if(GLASSMM_HOST_BUILD)
  set(GLASSMM_MAIN_BUILD ${GLASSMM_HOST_BUILD})
else()
  set(GLASSMM_MAIN_BUILD ${PROJECT_BINARY_DIR})
endif()
# Files that the command needs at run time. Installed as PREFIX/lib/glassmm.
set(GLASSMM_SUPPORT_DIR ${GLASSMM_MAIN_BUILD}/lib/glassmm)

if(GLASSMM_BUILD_TESTS)
  include(cmake/Testing.cmake)
endif()

add_subdirectory(src)
glassmm_lighten_sanitized_kernels()
if(GLASSMM_HOST_BUILD)
  include(cmake/ArmSubBuild.cmake)
  return()
endif()
if(GLASSMM_BUILD_COMMAND)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(inspect)
  add_subdirectory(cli)
  add_subdirectory(runtime/harness)
  add_subdirectory(runtime/opencl)
  add_subdirectory(runtime/stepper)
  if(GLASSMM_BUILD_ARM AND NOT GLASSMM_SANITIZE)
    include(cmake/Arm.cmake)
  endif()
endif()
if(GLASSMM_INSTALL)
  include(cmake/Install.cmake)
endif()
if(GLASSMM_BUILD_TESTS)
  add_subdirectory(tests)
endif()
