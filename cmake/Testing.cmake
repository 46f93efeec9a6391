# Functions that register tests, in the main build and in the AArch64 one.
enable_testing()
# Debian's own interpreter comes first: it is the one that sees Debian's pytest and numpy.
find_program(GLASSMM_PYTHON python3 HINTS /usr/bin REQUIRED)

# Makes each test_*.py of the current folder a test. GLASSMM_BUILD tells it where the main build is.
function(glassmm_add_pytests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    string(REGEX REPLACE "^test_" "${folder}." name ${name})
    add_test(NAME ${name} COMMAND ${GLASSMM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} ENVIRONMENT
      "GLASSMM_BUILD=${GLASSMM_MAIN_BUILD};GLASSMM_QEMU_HAS_SME2=${GLASSMM_QEMU_HAS_SME2}")
  endforeach()
endfunction()

# glassmm_add_inspect_tests([TEST_PROPERTY VALUE]...)
# Makes each test_NAME.c of the current folder a target FOLDER_test_NAME and a test FOLDER.NAME, linked with
# inspect/. They may build kernels, so they lie where the command does and find the same harness.
function(glassmm_add_inspect_tests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB files CONFIGURE_DEPENDS test_*.c)
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    set(target ${folder}_${name})
    add_executable(${target} ${file})
    set_target_properties(${target} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(${target} PRIVATE glassmm_inspect PkgConfig::CMOCKA)
    target_compile_definitions(${target} PRIVATE DATA_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}/data")
    add_dependencies(${target} glassmm_harness)
    string(REGEX REPLACE "^test_" "${folder}." name ${name})
    add_test(NAME ${name} COMMAND ${target})
    set_tests_properties(${name} PROPERTIES LABELS ${folder} ${ARGN})
  endforeach()
endfunction()

# A test that ctest reports as skipped. CI must not pass on it, so there it fails.
function(glassmm_add_skipped_test name reason)
  add_test(NAME ${name} COMMAND sh -c [[echo "$0"; test "$CI" = true || exit 77; exit 1]] "${reason}")
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77)
endfunction()

# glassmm_add_qemu_test(NAME [SME2] CPU max,sme_fa64=off COMMAND TARGET_OR_PATH [ARGUMENT...])
# Runs an AArch64 program under QEMU. With SME2, the test is skipped if the emulator lacks that.
function(glassmm_add_qemu_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test SME2 CPU COMMAND)
  list(POP_FRONT test_COMMAND program)
  if(TARGET ${program})
    set(program $<TARGET_FILE:${program}>)
  endif()
  if(NOT GLASSMM_QEMU)
    glassmm_add_skipped_test(${name} "skipped: there is no qemu-aarch64")
  elseif(test_SME2 AND NOT GLASSMM_QEMU_HAS_SME2)
    glassmm_add_skipped_test(${name} "SME2 was skipped: it needs QEMU 10.2, and ${GLASSMM_QEMU} is older")
  else()
    add_test(NAME ${name} COMMAND ${GLASSMM_QEMU} -cpu ${test_CPU} ${program} ${test_COMMAND})
  endif()
endfunction()
