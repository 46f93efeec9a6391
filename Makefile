# The everyday commands; `make help` lists them. Each installs what it needs, then drives CMake.

BUILD = build
PREFIX = /usr/local
JOBS := $(shell nproc)

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo test tests-built bench lint format package install clean help

# A new folder starts without the tests, so that the product builds without their packages.
configure = cmake -S . -B "$(BUILD)" \
	$$(test -f "$(BUILD)/CMakeCache.txt" || echo -G Ninja -DGLASSMM_BUILD_TESTS=OFF) $(CMAKE_ARGS) $(1) >/dev/null
# In the environment, the number of jobs also reaches the AArch64 build.
compile = CMAKE_BUILD_PARALLEL_LEVEL=$(JOBS) cmake --build "$(BUILD)"
show = printf '\n$$ glassmm %s\n' '$(1)' && "$(BUILD)/glassmm" $(1)

all: ## build glassmm, libglassmm.so and libglassmm_blas.so in build/
	@scripts/install-packages @build
	@scripts/setup-arm
	@$(configure)
	@$(compile)

# The product goes to a file: into a pipe, mul would print all million numbers.
# check must find the fault, and so exit with 1.
demo: all ## show a fast product, then a faulty kernel's diagnosis and its viewer page
	@printf '\n== The library: a product, verified and timed\n'
	@$(call show,mul --shape 1000x1000x1000 -o "$(BUILD)/demo.npy")
	@$(call show,bench --shape 64x64x64 --shape 1000x1000x1000)
	@printf '\n== The command: a kernel that is wrong on purpose\n'
	@$(call show,check examples/kernels/lost_tail.c); test $$? = 1
	@$(call show,trace examples/kernels/lost_tail.c --format html -o "$(BUILD)/demo.html")
	@printf '\nTo step through that kernel, open this in a browser:\n  %s\n' "$$(realpath "$(BUILD)/demo.html")"

test: tests-built ## run every test, or some: CTEST_ARGS="-L library"
	@cd "$(BUILD)" && ctest --parallel $(JOBS) --timeout 300 \
		--output-on-failure --no-tests=error --no-label-summary $(CTEST_ARGS)

tests-built: ## build the tests without running them
	@scripts/install-packages @build @package @test
	@scripts/setup-arm
	@$(call configure,-DGLASSMM_BUILD_TESTS=ON)
	@$(compile)

bench: all ## compare speed with other libraries and draw the chart; or one run, with BENCH_ARGS
	@GLASSMM_BUILD="$$(cd "$(BUILD)" && pwd)" bench/$(if $(BENCH_ARGS),run $(BENCH_ARGS),report)

lint: ## check layout and run the static analysers
	@scripts/install-packages @build @test @lint
	@scripts/setup-arm
	@$(call configure,-DGLASSMM_BUILD_TESTS=ON)
	@$(compile) --target glassmm_arm-configure >/dev/null
	@scripts/lint "$(BUILD)"

format: ## lay out the C and Python sources
	@scripts/install-packages @lint
	@scripts/format

package: all ## build a .deb in build/
	@scripts/install-packages @package
	@umask 022 && cd "$(BUILD)" && cpack

# After sudo, a manifest left to root would make the owner's next install or package fail.
install: all ## install under PREFIX (/usr/local), staged in DESTDIR if set
	@umask 022 && cmake --install "$(BUILD)" --prefix "$(PREFIX)"
	@if [ "$$(id -u)" = 0 ]; then chown --reference="$(BUILD)" "$(BUILD)/install_manifest.txt"; fi
	@if [ "$$(id -u)" = 0 ] && [ -z "$(DESTDIR)" ]; then PATH="$$PATH:/sbin" ldconfig; fi

# The test keeps a mistyped BUILD from removing anything but a build.
clean: ## remove build/ and build-ci/
	@if [ -f "$(BUILD)/CMakeCache.txt" ]; then rm -rf "$(BUILD)"; fi
	@rm -rf build-ci

help: ## print this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "  make %-12s %s\n", $$1, $$2 }' Makefile
