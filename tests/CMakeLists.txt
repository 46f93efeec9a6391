find_package(PkgConfig REQUIRED)
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB suites CONFIGURE_DEPENDS */CMakeLists.txt)
# That one belongs to the AArch64 build.
list(REMOVE_ITEM suites ${CMAKE_CURRENT_SOURCE_DIR}/arm/CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
