# The .deb that `cpack` builds: all that is installed but the copy of QEMU, under /usr.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The glassmm developers")
set(CPACK_PACKAGE_DESCRIPTION "A fast GEMM library with its headers and its BLAS names, and the glassmm command,
which checks, traces and explains anyone's x86, Arm or OpenCL matmul kernel in matrix terms.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
# Depends is read off the binaries, so it cannot fall behind them.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# But for the Arm decoder's library, which the command loads only when it needs it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm19)
# With these every subcommand does all that it can. The library, mul, bench and info need none of them.
set(recommended
  # x86 kernels
  binutils g++ gcc libc6-dev
  # Arm kernels. clang also assembles a listing, and builds an OpenCL kernel for this CPU.
  binutils-aarch64-linux-gnu clang-19 gcc-aarch64-linux-gnu libc6-dev-arm64-cross lld-19 qemu-user
  # llvm-mca, for explain's estimate
  llvm-19
  # OpenCL kernels
  oclgrind "pocl-opencl-icd | opencl-icd")
set(suggested
  bash-completion man-db
  g++-aarch64-linux-gnu  # Arm kernels in C++
  ocl-icd-opencl-dev     # <glassmm/opencl.h> includes its headers
  pkg-config)
list(JOIN recommended ", " CPACK_DEBIAN_PACKAGE_RECOMMENDS)
list(JOIN suggested ", " CPACK_DEBIAN_PACKAGE_SUGGESTS)
# shlibs lets other packages work out their dependency on this one. CPack's own would warn about the plugins.
file(GENERATE OUTPUT ${package_files}/shlibs CONTENT
"libglassmm $<TARGET_PROPERTY:glassmm,SOVERSION> glassmm (>= ${PROJECT_VERSION})
libglassmm_blas $<TARGET_PROPERTY:glassmm_blas,SOVERSION> glassmm (>= ${PROJECT_VERSION})
")
file(GENERATE OUTPUT ${package_files}/triggers CONTENT "activate-noawait ldconfig\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${package_files}/shlibs ${package_files}/triggers)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
include(CPack)
