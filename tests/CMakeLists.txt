find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
# Debian's own interpreter comes first: it is the one that sees Debian's pytest and numpy.
find_program(GLASSMM_PYTHON python3 HINTS /usr/bin REQUIRED)

# Makes each test_*.py of the current folder a test. GLASSMM_BUILD tells it where the build is.
function(glassmm_add_pytests)
  get_filename_component(folder ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  file(GLOB files CONFIGURE_DEPENDS test_*.py)
  foreach(file IN LISTS files)
    get_filename_component(name ${file} NAME_WE)
    string(REGEX REPLACE "^test_" "${folder}." name ${name})
    add_test(NAME ${name} COMMAND ${GLASSMM_PYTHON} -B -m pytest -q -rs -p no:cacheprovider ${file})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT GLASSMM_BUILD=${PROJECT_BINARY_DIR} LABELS ${folder})
  endforeach()
endfunction()

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
