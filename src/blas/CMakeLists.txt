# libglassmm_blas.so holds its own copy of the library, so that one file is enough to preload.
add_library(glassmm_blas SHARED cblas.c errors.c fortran.c routines.c ../gemm/syrk.c)
target_include_directories(glassmm_blas PRIVATE ..)
target_link_libraries(glassmm_blas PRIVATE glassmm_static ${CMAKE_DL_LIBS})
target_link_options(glassmm_blas PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(glassmm_blas PROPERTIES
  C_VISIBILITY_PRESET hidden
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR})
