set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

include(Sweep.cmake)
# A sanitizer makes it five times slower, and the plain build tries every pair between guard pages.
if(GLASSMM_SANITIZE)
  set(sweep_options --quick)
endif()
add_test(NAME library.sweep COMMAND sweep ${sweep_options})
set_tests_properties(library.sweep PROPERTIES LABELS library)
glassmm_record_sweep(library.sweep)

# A test for each back end of any architecture, that some sweep ran it.
if(NOT GLASSMM_SANITIZE)
  set(kernel_list ${PROJECT_SOURCE_DIR}/src/kernels/kernels.def)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${kernel_list})
  file(STRINGS ${kernel_list} backends REGEX "^ *GMM_BACKEND\\(")
  list(TRANSFORM backends REPLACE "^ *GMM_BACKEND\\(([^,]+),.*" "\\1")
  foreach(backend IN LISTS backends)
    add_test(NAME kernels.${backend} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/was-swept ${backend} ${sweep_records})
    set_tests_properties(kernels.${backend} PROPERTIES LABELS kernels FIXTURES_REQUIRED sweeps SKIP_RETURN_CODE 77)
  endforeach()
endif()

add_library(library_harness STATIC support/harness.c)
target_link_libraries(library_harness PUBLIC library_checks PkgConfig::CMOCKA)

foreach(name cgroup contract integers judge plans process repeat resources settings threads)
  add_executable(library_test_${name} test_${name}.c)
  target_link_libraries(library_test_${name} PRIVATE library_harness)
  add_test(NAME library.${name} COMMAND library_test_${name})
  set_tests_properties(library.${name} PROPERTIES LABELS library)
endforeach()

add_dependencies(library_test_process glassmm)
target_compile_definitions(library_test_process PRIVATE GLASSMM_SHARED_LIBRARY="$<TARGET_FILE:glassmm>")
target_link_libraries(library_test_process PRIVATE ${CMAKE_DL_LIBS})
target_link_options(library_test_resources PRIVATE
  LINKER:--wrap=malloc,--wrap=calloc,--wrap=mmap,--wrap=munmap,--wrap=pthread_create)
target_link_options(library_test_integers PRIVATE LINKER:--wrap=gmm_current_machine)
target_link_options(library_test_settings PRIVATE LINKER:--wrap=gmm_cgroup_cpus)

# What ThreadSanitizer runs. It supports no thread started after a fork, which rules the other programs out.
set_property(TEST library.threads APPEND PROPERTY LABELS threads)
add_custom_target(thread_tests DEPENDS library_test_threads)
