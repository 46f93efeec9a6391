# What is built only in BUILD/aarch64, which Arm.cmake sets up.
enable_language(ASM)
set_property(DIRECTORY PROPERTY LABELS arm)

# Whatever is left here is installed, and the command finds it at run time.
set(GLASSMM_ARM_SUPPORT_DIR ${GLASSMM_SUPPORT_DIR}/aarch64)
set_target_properties(glassmm_static PROPERTIES ARCHIVE_OUTPUT_DIRECTORY ${GLASSMM_ARM_SUPPORT_DIR})

include(${CMAKE_CURRENT_LIST_DIR}/Baremetal.cmake)

set(folders runtime examples/baremetal)
if(GLASSMM_BUILD_TESTS)
  list(APPEND folders tests/library/emulated tests/arm tests/baremetal)
endif()
foreach(folder IN LISTS folders)
  file(GLOB present CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
  if(present)
    add_subdirectory(${folder})
  endif()
endforeach()
