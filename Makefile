# The front door to CMake. Each target first installs what it lacks (see scripts/install.sh).
#   make          the libraries and build/lockstep
#   make install  put them, the headers and the package files under PREFIX (/usr/local)
#   make demo     run on a generated scene and radio band, and write pictures
#   make test     lint and every test; or one of its parts, by name
#   make bench    time Lockstep beside its peers; ARGS are passed on
#   make format   reformat the sources
BUILD := build
ROOT := $(abspath $(BUILD))
VENV := $(ROOT)/venv
STRICT := -DLOCKSTEP_WERROR=ON
PACKAGE := -DLOCKSTEP_PYTHON=ON -DPython_EXECUTABLE=$(VENV)/bin/python
TESTS := -DLOCKSTEP_TESTS=ON -DCUDA_HEADERS=$$(echo $(VENV)/lib/*/site-packages/nvidia/*/include)
SANITIZE := -DLOCKSTEP_SANITIZE=address,undefined
QEMU := qemu-aarch64 -L /usr/aarch64-linux-gnu
export CMAKE_GENERATOR ?= Ninja

# $(call compile,FOLDER,CMAKE_OPTIONS)
compile = cmake -S . -B $(1) --log-level=WARNING $(2) && cmake --build $(1) --parallel $$(nproc)
# Tests find their tools in the venv, and leave their caches in the build folder.
TOOLS := scripts/with-tools.sh $(ROOT)
CTEST := $(TOOLS) ctest --output-on-failure --no-tests=error --timeout 1800 --test-dir

.PHONY: all install demo bench test lint format clean tools test-build \
        test-release test-sanitize test-python test-neon
.NOTPARALLEL:

all:
	@scripts/install.sh build
	$(call compile,$(BUILD))

install: all
	cmake --install $(BUILD) $(if $(PREFIX),--prefix "$(PREFIX)")

demo: all
	$(BUILD)/demo $(BUILD)/demo-output

bench: $(VENV)/mkl $(BUILD)/igraph
	@scripts/install.sh build peers
	$(call compile,$(BUILD),$(PACKAGE))
	PYTHONPATH=$(ROOT)/python PYTHONPYCACHEPREFIX=$(ROOT)/cache/python \
	    $(VENV)/bin/python bench/peers.py --build $(BUILD) $(ARGS)

test: lint test-release test-python test-sanitize test-neon

lint: test-build
	$(TOOLS) scripts/lint.sh $(BUILD)

format: $(VENV)/installed
	$(TOOLS) scripts/lint.sh --format

test-release: test-build
	$(CTEST) $(BUILD)

test-python: test-build
	$(TOOLS) pytest -o cache_dir=$(ROOT)/cache/pytest $(ARGS)

test-sanitize: tools
	$(call compile,$(BUILD)/sanitize,$(STRICT) $(TESTS) $(SANITIZE))
	$(CTEST) $(BUILD)/sanitize

# Debian's cross GCC is too old for C23, so this is also the build that tests Clang.
test-neon:
	@scripts/install.sh build neon
	$(call compile,$(BUILD)/neon,$(STRICT) -DLOCKSTEP_COMMAND=OFF -DCMAKE_SYSTEM_NAME=Linux \
	    -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DCMAKE_C_COMPILER=clang-22 \
	    -DCMAKE_C_COMPILER_TARGET=aarch64-linux-gnu)
	$(QEMU) $(BUILD)/neon/agree stereo neon
	$(QEMU) $(BUILD)/neon/agree sobel neon --random 100 1
	$(QEMU) $(BUILD)/neon/agree signal neon core power convert- random --random 30 1
	$(QEMU) $(BUILD)/neon/agree spmv neon
	$(QEMU) $(BUILD)/neon/agree closure neon core
	$(QEMU) $(BUILD)/neon/agree paths neon core

test-build: tools
	$(call compile,$(BUILD),$(STRICT) $(TESTS) $(PACKAGE))

tools: $(VENV)/installed
	@scripts/install.sh build test peers

$(VENV)/installed: scripts/requirements.txt
	@scripts/install.sh python
	python3 -m venv --clear $(VENV)
	$(VENV)/bin/pip install --quiet --only-binary :all: --requirement $<
	touch $@

# Intel's MKL is a large download that only the benchmark uses. It is built for x86-64 alone.
$(VENV)/mkl: $(VENV)/installed
	$(VENV)/bin/pip install --quiet --only-binary :all: "mkl==2026.3.0; platform_machine=='x86_64'"
	touch $@

# igraph's C library is under the GPL, and only the benchmark loads it. Its wheel hides the function
# that is timed, and Debian 12's release lacks it. Without micromamba, that peer is left out.
$(BUILD)/igraph:
	-command -v micromamba && micromamba create --yes --quiet --prefix $(ROOT)/igraph \
	    --channel conda-forge igraph=1.0.1

clean:
	rm -rf $(BUILD)
