# Builds multiply.c against an installed glassmm.
cmake_minimum_required(VERSION 3.21)
project(multiply LANGUAGES C)

find_package(glassmm 0.1 REQUIRED)
add_executable(multiply multiply.c)
target_link_libraries(multiply PRIVATE glassmm::glassmm)
