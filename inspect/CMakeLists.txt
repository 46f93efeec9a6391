pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET jansson)
find_library(ZYDIS_LIBRARY Zydis REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(glassmm_inspect STATIC ${sources})
target_include_directories(glassmm_inspect PUBLIC ${PROJECT_SOURCE_DIR})
target_link_libraries(glassmm_inspect PUBLIC glassmm_static PkgConfig::GLIB PkgConfig::JANSSON m ${CMAKE_DL_LIBS})
target_link_libraries(glassmm_inspect PUBLIC ${ZYDIS_LIBRARY})
