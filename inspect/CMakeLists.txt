pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(glassmm_inspect STATIC ${sources})
target_include_directories(glassmm_inspect PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(glassmm_inspect PUBLIC glassmm_static PkgConfig::GLIB PkgConfig::JANSSON m ${CMAKE_DL_LIBS})
target_link_libraries(glassmm_inspect PUBLIC ${ZYDIS_LIBRARY})

set(viewer ${CMAKE_CURRENT_SOURCE_DIR}/report/viewer)
file(GLOB page_files CONFIGURE_DEPENDS ${viewer}/page/*.html ${viewer}/page/*.css ${viewer}/page/*.js)
list(FILTER page_files EXCLUDE REGEX "\\.config\\.js$")
add_custom_command(OUTPUT page_files.c DEPENDS ${page_files} ${viewer}/Embed.cmake VERBATIM
  COMMAND ${CMAKE_COMMAND} "-DFILES=${page_files}" -DOUTPUT=page_files.c -P ${viewer}/Embed.cmake)
target_sources(glassmm_inspect PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)

pkg_check_modules(ELFUTILS REQUIRED IMPORTED_TARGET libdw libelf)
target_link_libraries(glassmm_inspect PUBLIC PkgConfig::ELFUTILS)

# Only the loader: it needs no driver until a device is asked for.
pkg_check_modules(OPENCL REQUIRED IMPORTED_TARGET OpenCL)
target_link_libraries(glassmm_inspect PUBLIC PkgConfig::OPENCL)

# --builtin links with this copy, which lies in the same place whether glassmm is installed or not.
add_custom_command(OUTPUT ${GLASSMM_SUPPORT_DIR}/libglassmm.a DEPENDS glassmm_static
  COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_FILE:glassmm_static> ${GLASSMM_SUPPORT_DIR}/libglassmm.a)
add_custom_target(glassmm_builtin_library DEPENDS ${GLASSMM_SUPPORT_DIR}/libglassmm.a)
add_dependencies(glassmm_inspect glassmm_builtin_library)
