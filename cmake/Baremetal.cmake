# libglassmm_bare.a. The kernels call nothing in libc, so their objects are those of the Linux library.
# The rest is compiled again, freestanding, with bare.c as its platform.
get_target_property(kernels glassmm_static SOURCES)
list(FILTER kernels INCLUDE REGEX "_[fi](32|64)>$")
get_target_property(core glassmm_core SOURCES)
list(FILTER core EXCLUDE REGEX "^platform/")
list(APPEND core platform/bare.c platform/cpu.c ../runtime/sme_abi.S)
list(TRANSFORM core PREPEND ${PROJECT_SOURCE_DIR}/src/ REGEX "^[^/]")

add_library(glassmm_bare STATIC ${core} ${kernels})
target_include_directories(glassmm_bare PRIVATE src PUBLIC include)
target_compile_definitions(glassmm_bare PRIVATE $<TARGET_PROPERTY:glassmm_core,COMPILE_DEFINITIONS>)
target_compile_options(glassmm_bare PRIVATE $<TARGET_PROPERTY:glassmm_core,COMPILE_OPTIONS>
  "$<$<COMPILE_LANGUAGE:C>:-ffreestanding;-nostdlibinc;-fno-stack-protector;-mno-outline-atomics>")
set_target_properties(glassmm_bare PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${GLASSMM_ARM_SUPPORT_DIR})
