# What `cmake --install` puts where. The installed tree names no absolute path, so it can be moved.
include(CMakePackageConfigHelpers)

set(package_files ${PROJECT_BINARY_DIR}/package-files)
set(cmake_destination ${CMAKE_INSTALL_LIBDIR}/cmake/glassmm)
# Modes are stated, not copied: whoever builds may have a umask that would shut other users out.
set(for_all_to_run OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set_target_properties(glassmm_static PROPERTIES EXPORT_NAME static)
set_target_properties(glassmm_blas PROPERTIES EXPORT_NAME blas)
install(TARGETS glassmm glassmm_static glassmm_blas EXPORT glassmm)
if(NOT TARGET glassmm_opencl)
  set(unbuilt_headers PATTERN opencl.h EXCLUDE)
endif()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/glassmm TYPE INCLUDE ${unbuilt_headers})
if(GLASSMM_BUILD_COMMAND)
  install(TARGETS glassmm_command)
  # Side by side as in the source, where the pages' links to ../examples lead.
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)
  install(DIRECTORY ${PROJECT_SOURCE_DIR}/examples DESTINATION ${CMAKE_INSTALL_DOCDIR}
          PATTERN build EXCLUDE PATTERN run PERMISSIONS ${for_all_to_run})
  install(FILES ${PROJECT_SOURCE_DIR}/cli/help/glassmm.bash RENAME glassmm
          DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
  # The command looks in ../lib/glassmm, whatever the system calls its library folder.
  install(DIRECTORY ${GLASSMM_SUPPORT_DIR} DESTINATION lib OPTIONAL
          PATTERN qemu-aarch64 EXCLUDE PATTERN *-runner PERMISSIONS ${for_all_to_run})
endif()

# The command writes most of its own man page, so it has to run here.
if(GLASSMM_BUILD_COMMAND AND NOT CMAKE_CROSSCOMPILING AND NOT GLASSMM_SANITIZE)
  set(page ${package_files}/glassmm.1)
  set(template ${PROJECT_SOURCE_DIR}/cli/help/glassmm.1.in)
  add_custom_command(OUTPUT ${page}.gz DEPENDS glassmm_command ${template} ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake
    COMMAND ${CMAKE_COMMAND} -DPROGRAM=$<TARGET_FILE:glassmm_command> -DTEMPLATE=${template} -DPAGE=${page}
            -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_LIST_DIR}/ManPage.cmake VERBATIM)
  add_custom_target(glassmm_man_page ALL DEPENDS ${page}.gz)
  install(FILES ${page}.gz DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
endif()

# A QEMU that lies in the checkout is copied, with the libraries beside it, since the checkout may go away.
cmake_path(IS_PREFIX PROJECT_SOURCE_DIR "${GLASSMM_QEMU}" qemu_is_in_checkout)
if(qemu_is_in_checkout)
  add_executable(qemu IMPORTED)
  set_target_properties(qemu PROPERTIES IMPORTED_LOCATION ${GLASSMM_QEMU})
  install(IMPORTED_RUNTIME_ARTIFACTS qemu RUNTIME_DEPENDENCY_SET qemu_libraries
          DESTINATION lib/glassmm/qemu/bin COMPONENT emulator)
  install(RUNTIME_DEPENDENCY_SET qemu_libraries POST_INCLUDE_REGEXES "/\\.tools/" POST_EXCLUDE_REGEXES "."
          DESTINATION lib/glassmm/qemu/lib COMPONENT emulator)
  cmake_path(GET GLASSMM_QEMU FILENAME qemu_name)
  file(MAKE_DIRECTORY ${package_files})
  file(CREATE_LINK qemu/bin/${qemu_name} ${package_files}/qemu-aarch64 SYMBOLIC)
  install(FILES ${package_files}/qemu-aarch64 DESTINATION lib/glassmm COMPONENT emulator)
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
