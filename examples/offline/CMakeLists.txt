# Builds host.c against an installed glassmm.
cmake_minimum_required(VERSION 3.21)
project(offline_host LANGUAGES C)

find_package(glassmm 0.1 REQUIRED)
find_package(OpenCL REQUIRED)
add_executable(offline_host host.c)
target_link_libraries(offline_host PRIVATE glassmm::glassmm OpenCL::OpenCL)
