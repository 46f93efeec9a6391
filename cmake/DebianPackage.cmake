# The .deb that `cpack` builds: all that is installed but the copy of QEMU, under /usr.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};${PROJECT_NAME};Unspecified;/")
set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The glassmm developers")
set(CPACK_PACKAGE_DESCRIPTION "A fast GEMM library with its headers, its BLAS names and the glassmm command.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION math)
# Depends is read off the binaries, so it cannot fall behind them.
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# But for the Arm decoder's library, which the command loads only when it needs it.
set(CPACK_DEBIAN_PACKAGE_DEPENDS libllvm19)
# The tools that check builds a kernel with. Those for Arm kernels are large, so they are only suggested.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "binutils, g++, gcc, libc6-dev, qemu-user")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS
    "clang-19, g++-aarch64-linux-gnu, gcc-aarch64-linux-gnu, libc6-dev-arm64-cross, lld-19, oclgrind, pocl-opencl-icd | opencl-icd")
# Lets other packages work out their dependency on this one, and runs ldconfig on installation.
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
include(CPack)
