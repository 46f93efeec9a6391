find_package(Threads REQUIRED)

if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm64)$")
  set(aarch64 ON)
  # x18 is free on Linux, but other platforms keep it for themselves.
  add_compile_options(-ffixed-x18)
  if(CMAKE_C_COMPILER_ID STREQUAL Clang AND CMAKE_C_COMPILER_VERSION VERSION_GREATER_EQUAL 19)
    set(with_sme ON)
  else()
    message(STATUS "glassmm: the sme and sme2 back ends are left out: they need clang 19 or later")
  endif()
endif()

# Compiles sources once, for both the shared and the static library.
function(glassmm_add_objects name)
  add_library(${name} OBJECT ${ARGN})
  target_include_directories(${name} PRIVATE . ../include)
  if(with_sme)
    target_compile_definitions(${name} PRIVATE GMM_WITH_SME)
  endif()
  # A multiply and an add fuse only where the source says so: every tile must round alike.
  target_compile_options(${name} PRIVATE -ffp-contract=off)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# One copy of the template for each element type. The remaining arguments are the ISA's flags.
function(glassmm_add_kernels isa)
  foreach(type f32 f64 i32)
    string(TOUPPER ${type} macro)
    glassmm_add_objects(glassmm_${isa}_${type} kernels/${isa}/${isa}.c)
    target_compile_definitions(glassmm_${isa}_${type} PRIVATE GMM_${macro} GMM_KERNEL=gmm_${isa}_${type})
    # These two passes of gcc's move multiply-adds away from their loads, and then spill.
    target_compile_options(glassmm_${isa}_${type} PRIVATE ${ARGN}
      -falign-functions=64
      "$<$<C_COMPILER_ID:GNU>:-fno-tree-ter;-fno-schedule-insns>")
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

# The outer-product kernels, which neon.c joins to its own.
function(glassmm_add_sme_kernels isa)
  foreach(type f32 f64 i32)
    string(TOUPPER ${type} macro)
    glassmm_add_objects(glassmm_${isa}_${type} kernels/sme/sme.c)
    target_compile_definitions(glassmm_${isa}_${type} PRIVATE GMM_${macro} GMM_KERNEL=gmm_${isa}_outer_${type})
    # Not armv9-a, which implies SVE: Apple's M4 has it only in streaming mode. A call to a sanitizer or to the
    # stack protector would need a mode switch, and with it the ABI's support routines.
    target_compile_options(glassmm_${isa}_${type} PRIVATE
      -march=armv8-a+${isa}+sme-f64f64 -fno-sanitize=all -fno-stack-protector)
  endforeach()
  set(objects ${objects} PARENT_SCOPE)
endfunction()

glassmm_add_objects(glassmm_core
  gemm/backend.c gemm/gemm.c gemm/plan.c gemm/routes.c gemm/status.c
  platform/cgroup.c platform/cpu.c platform/environment.c platform/pool.c platform/workspace.c)
# A vector load of fields that were just stored one by one stalls for longer than a small product takes.
target_compile_options(glassmm_core PRIVATE -fno-tree-slp-vectorize)
target_compile_definitions(glassmm_core PRIVATE GMM_VERSION="${PROJECT_VERSION}")

glassmm_add_objects(glassmm_capture_decoder
  capture/format.c capture/header.c capture/print.c capture/reader.c capture/real.c capture/value.c)

glassmm_add_objects(glassmm_repeat repeat/make.c repeat/run.c)

glassmm_add_kernels(portable)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$")
  glassmm_add_kernels(avx2 -mavx2 -mfma)
  glassmm_add_kernels(avx512 -mavx512f -mavx512vl -mavx512dq -mavx512bw -mbmi2 -mfma)
elseif(aarch64)
  glassmm_add_kernels(neon)
endif()
if(with_sme)
  glassmm_add_sme_kernels(sme2)
  glassmm_add_sme_kernels(sme)
endif()

# OpenCL's headers are enough, since its library is found at run time. The emulated AArch64 build has no use for it.
if(NOT GLASSMM_HOST_BUILD)
  include(opencl/Backend.cmake)
endif()

add_library(glassmm SHARED ${objects})
add_library(glassmm_static STATIC ${objects})
add_library(glassmm::glassmm ALIAS glassmm)
add_library(glassmm::static ALIAS glassmm_static)
set_target_properties(glassmm PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
set_target_properties(glassmm_static PROPERTIES OUTPUT_NAME glassmm EXPORT_NAME static)
foreach(library glassmm glassmm_static)
  target_include_directories(${library} INTERFACE
    $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include> $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
  target_link_libraries(${library} PRIVATE Threads::Threads ${opencl_libraries})
endforeach()

add_subdirectory(blas)
