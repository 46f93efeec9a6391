# Read by find_package(glassmm). Defines glassmm::glassmm, glassmm::static and glassmm::blas.
include(CMakeFindDependencyMacro)
find_dependency(Threads)
include("${CMAKE_CURRENT_LIST_DIR}/glassmm-targets.cmake")
