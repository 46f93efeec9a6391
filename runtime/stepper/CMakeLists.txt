# The plugin through which the command steps a program under QEMU. It runs on this machine, inside QEMU, which
# has no sanitiser's runtime.
glassmm_drop_sanitizers()

pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
add_library(glassmm_stepper MODULE capture.c plugin.c)
target_include_directories(glassmm_stepper PRIVATE ${PROJECT_SOURCE_DIR})
target_link_libraries(glassmm_stepper PRIVATE PkgConfig::GLIB)
set_target_properties(glassmm_stepper PROPERTIES OUTPUT_NAME qemu-stepper PREFIX "" C_VISIBILITY_PRESET hidden
                                                 LIBRARY_OUTPUT_DIRECTORY ${GLASSMM_SUPPORT_DIR})
add_dependencies(glassmm_inspect glassmm_stepper)
