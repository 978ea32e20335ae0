# A front for the CMake presets. docs/building.md describes each target.

# Spelled out in each command, since make looks up simple commands in the PATH that it started with.
WITH_TOOLS := PATH="$$PWD/.toolchain/tools/bin:$$PATH"
BUILD := $(WITH_TOOLS) cmake --build --preset default
PREFIX ?= /usr/local
export PREFIX
JOBS ?= $(shell nproc)
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
export CTEST_PARALLEL_LEVEL := $(JOBS)

.PHONY: all toolkit install demo test test-full lint format bundle tune clean configure
.NOTPARALLEL:

all: configure
	$(BUILD)

toolkit: configure
	$(BUILD) --target toolkit

install: toolkit
	$(WITH_TOOLS) cmake --install build --prefix "$$PREFIX" >build/install.log
	@printf 'vulcu is installed in %s. Check it with: vulcu doctor\n' "$$PREFIX"

demo: toolkit
	$(BUILD) --target double-slit
	. build/env.sh && double-slit apps/double-slit/configs/double-slit.ini --png build/double-slit.png
	@echo "The picture of the fringes is build/double-slit.png"

test: all
	$(WITH_TOOLS) ctest --preset default

test-full: all
	$(WITH_TOOLS) ctest --preset full
	for preset in asan tsan; do \
	  $(WITH_TOOLS) cmake --preset $$preset && $(WITH_TOOLS) cmake --build build/$$preset && \
	  $(WITH_TOOLS) ctest --test-dir build/$$preset -LE full --output-on-failure --no-tests=error || exit 1; \
	done

lint: all
	scripts/lint --jobs $(JOBS)

format: configure
	scripts/lint --format

bundle: configure
	$(BUILD) --target bundle

tune: toolkit
	$(BUILD) --target tuner
	. build/env.sh && $(WITH_TOOLS) python3 scripts/tune.py registry/kernels/tuned_tilings.inc build/tests/bin/tuner

clean:
	rm -rf build

configure:
	@scripts/configure
