# Builds matmul.elf, matmul-debug.elf and a listing of each kernel. A copy of this folder builds by itself:
#   cmake -S . -B build -DGLASSMM=FOLDER      where FOLDER is a built checkout or an installation's prefix
cmake_minimum_required(VERSION 3.21)

if(NOT TARGET glassmm_bare)
  set(CMAKE_SYSTEM_NAME Generic)
  set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
  foreach(language C ASM)
    set(CMAKE_${language}_COMPILER clang-19 CACHE STRING "")
    set(CMAKE_${language}_COMPILER_TARGET aarch64-none-elf)
  endforeach()
  project(matmul LANGUAGES C ASM)

  set(GLASSMM /usr CACHE PATH "A built checkout of glassmm, or the prefix where it is installed")
  find_file(GLASSMM_LIBRARY libglassmm_bare.a PATHS ${GLASSMM} ${GLASSMM}/build
            PATH_SUFFIXES lib/glassmm/aarch64 NO_DEFAULT_PATH)
  if(NOT GLASSMM_LIBRARY)
    message(FATAL_ERROR "There is no libglassmm_bare.a under ${GLASSMM}: run make in glassmm, "
                        "and name its folder with -DGLASSMM=FOLDER")
  endif()
  # Copied, since the other headers beside them may be the host's.
  file(COPY ${GLASSMM}/include/glassmm DESTINATION include)
  add_library(glassmm_bare INTERFACE)
  target_link_libraries(glassmm_bare INTERFACE ${GLASSMM_LIBRARY})
  target_include_directories(glassmm_bare INTERFACE ${PROJECT_BINARY_DIR}/include)
endif()
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

# Start-up, semihosting and the report of a trap: link this, and supply main().
add_library(board OBJECT start.S cpu.c host.c trap.c)
target_include_directories(board PUBLIC .)
target_compile_options(board PUBLIC -O2 -g "$<$<COMPILE_LANGUAGE:C>:-ffreestanding;-nostdlibinc;-fno-pie>")
target_link_options(board PUBLIC -nostdlib -static -fuse-ld=lld -Wl,-z,norelro -T${CMAKE_CURRENT_SOURCE_DIR}/link.ld)
set_property(TARGET board PROPERTY INTERFACE_LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/link.ld)
target_link_libraries(board PUBLIC glassmm_bare)

set(kernels plain.c one_tile.c four_tiles.S)
add_library(matmul_kernels OBJECT ${kernels})
target_link_libraries(matmul_kernels PRIVATE board)
# Not armv9-a, which implies SVE: some CPUs with SME have it only in streaming mode.
set_source_files_properties(one_tile.c PROPERTIES COMPILE_OPTIONS -march=armv8-a+sme)

foreach(program matmul matmul-debug)
  add_executable(${program}.elf main.c arguments.c)
  target_link_libraries(${program}.elf PRIVATE board matmul_kernels)
endforeach()
target_compile_definitions(matmul-debug.elf PRIVATE FILL_WITH_INDEX)

# From the linked program, so that the addresses are those of a trace or a trap.
find_program(OBJDUMP NAMES llvm-objdump-19 llvm-objdump REQUIRED)
foreach(kernel IN LISTS kernels)
  cmake_path(GET kernel STEM name)
  add_custom_command(OUTPUT ${name}.lst DEPENDS matmul.elf VERBATIM
    COMMAND ${OBJDUMP} --disassemble-symbols=matmul_${name} --source --mattr=+all matmul.elf > ${name}.lst)
  list(APPEND listings ${name}.lst)
endforeach()
add_custom_target(listings ALL DEPENDS ${listings})
