# Adds the OpenCL back end to `objects`, and what it needs to `opencl_libraries`.
find_path(GLASSMM_OPENCL_INCLUDE_DIR CL/cl.h)
if(NOT GLASSMM_OPENCL_INCLUDE_DIR)
  message(STATUS "glassmm: the OpenCL back end is left out: it needs CL/cl.h (Debian's opencl-c-headers)")
  return()
endif()

# Each kernel becomes the bytes of an initialiser. A change to one configures the build again.
set(embedded ${CMAKE_CURRENT_BINARY_DIR}/embedded)
foreach(name common cpu gpu)
  set(source ${CMAKE_CURRENT_LIST_DIR}/${name}.cl)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
  file(READ ${source} bytes HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes ${bytes})
  file(CONFIGURE OUTPUT ${embedded}/${name}.cl.inc CONTENT "${bytes}0\n")
endforeach()

glassmm_add_objects(glassmm_opencl
  opencl/build.c opencl/cache.c opencl/driver.c opencl/failure.c opencl/gemm.c opencl/operand.c opencl/tuning.c)
target_include_directories(glassmm_opencl SYSTEM PRIVATE ${embedded} ${GLASSMM_OPENCL_INCLUDE_DIR})
set(opencl_libraries ${CMAKE_DL_LIBS})
