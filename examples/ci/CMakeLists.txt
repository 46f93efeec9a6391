# Makes each kernel a test of your own project. docs/ci.md runs this folder.
cmake_minimum_required(VERSION 3.21)
project(kernels LANGUAGES NONE)
enable_testing()

find_program(GLASSMM glassmm REQUIRED)
function(check_kernel file)
  cmake_path(GET file STEM name)
  add_test(NAME ${name} COMMAND ${GLASSMM} check ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${ARGN})
endfunction()

check_kernel(../kernels/plain.c --args A,B,C,M,K,N --layout row --update set)
check_kernel(../kernels/lost_tail.c --args M,N,K,A,B,C --layout row --update set --multiple-of K=4)
