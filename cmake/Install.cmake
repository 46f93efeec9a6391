# What `cmake --install` puts where. The installed tree names no absolute path, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_files ${PROJECT_BINARY_DIR}/package-files)
set(cmake_destination ${CMAKE_INSTALL_LIBDIR}/cmake/glassmm)

set_target_properties(glassmm_static PROPERTIES EXPORT_NAME static)
set_target_properties(glassmm_blas PROPERTIES EXPORT_NAME blas)
install(TARGETS glassmm glassmm_static glassmm_blas EXPORT glassmm)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/glassmm TYPE INCLUDE)
if(GLASSMM_BUILD_COMMAND)
  install(TARGETS glassmm_command)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs/ TYPE DOC)
endif()

# find_package(glassmm). Before 1.0, a new minor version may break the interface.
install(EXPORT glassmm NAMESPACE glassmm:: FILE glassmm-targets.cmake DESTINATION ${cmake_destination})
write_basic_package_version_file(${package_files}/glassmm-config-version.cmake COMPATIBILITY SameMinorVersion)
install(FILES ${CMAKE_CURRENT_LIST_DIR}/glassmm-config.cmake ${package_files}/glassmm-config-version.cmake
        DESTINATION ${cmake_destination})

# pkg-config. Paths start from the file's own folder, since --prefix may be chosen after configuring.
file(RELATIVE_PATH pc_to_includedir ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(${CMAKE_CURRENT_LIST_DIR}/glassmm.pc.in ${package_files}/glassmm.pc @ONLY)
install(FILES ${package_files}/glassmm.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

if(PROJECT_IS_TOP_LEVEL)
  include(${CMAKE_CURRENT_LIST_DIR}/DebianPackage.cmake)
endif()
