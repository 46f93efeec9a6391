cmake_minimum_required(VERSION 3.21)
project(glassmm VERSION 0.1.0 DESCRIPTION "Matrix multiplication you can see through" LANGUAGES C)

# A project that pulls glassmm in gets the library alone, which needs only libc and pthreads.
option(GLASSMM_BUILD_COMMAND "Build the glassmm command" ${PROJECT_IS_TOP_LEVEL})
option(GLASSMM_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(GNUInstallDirs)
include(cmake/Flags.cmake)

add_subdirectory(src)
if(GLASSMM_BUILD_COMMAND)
  find_package(PkgConfig REQUIRED)
  add_subdirectory(inspect)
  add_subdirectory(cli)
endif()
if(GLASSMM_BUILD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
