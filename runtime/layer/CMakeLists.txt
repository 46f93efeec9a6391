# The OpenCL loader layer. It runs inside other people's programs, which have no sanitiser's runtime, so it
# compiles its own copy of what it shares with the command.
glassmm_drop_sanitizers()

pkg_check_modules(GLIB REQUIRED IMPORTED_TARGET glib-2.0)
pkg_check_modules(OPENCL REQUIRED OpenCL)
set(inspect ${PROJECT_SOURCE_DIR}/inspect)
file(GLOB sources CONFIGURE_DEPENDS *.c ${inspect}/capture/rewrite*.c ${inspect}/capture/rewrite/*.c)
add_library(glassmm_layer MODULE ${sources} ${inspect}/capture/spool/writer.c ${inspect}/opencl/device.c
            ${inspect}/opencl/status.c ${PROJECT_SOURCE_DIR}/src/capture/header.c)
target_include_directories(glassmm_layer PRIVATE ${PROJECT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/include
                           ${PROJECT_SOURCE_DIR}/src ${OPENCL_INCLUDE_DIRS})
target_link_libraries(glassmm_layer PRIVATE PkgConfig::GLIB ${CMAKE_DL_LIBS})
# nodelete: the driver may still hold callbacks when the host unloads the loader.
target_link_options(glassmm_layer PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
                    LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(glassmm_layer PROPERTIES OUTPUT_NAME capture-layer PREFIX ""
                                               LIBRARY_OUTPUT_DIRECTORY ${GLASSMM_SUPPORT_DIR})
add_dependencies(glassmm_inspect glassmm_layer)
