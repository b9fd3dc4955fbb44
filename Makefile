# `make demo` and `make test` set up all that they need, and say what they install.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
export PATH := $(CURDIR)/.tools/bin:$(PATH)
# Each simulation starts a Python, which would compile all of mark1 again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test quick bench signoff icarus verilator ghdl cross-compilers clean

demo: $(VENV)/.base icarus
	@for data in and or xor watermelon; do echo; $(BIN)/mark1 verify $$data || exit; done

test: $(VENV)/.dev icarus verilator ghdl cross-compilers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest -n auto --dist worksteal

quick: $(VENV)/.dev icarus
	$(BIN)/pytest -n auto --dist worksteal -m "not slow and not signoff"

# ONLY names some of the benchmarks or of the sign-off's parts.
# GAS names the two files of bench/drift.py, PEOPLE the file of bench/calibration.py, and SIGNALS
# the two folders and two files of bench/signals.py.
bench: $(VENV)/.bench icarus verilator cross-compilers
	$(BIN)/python bench/all.py $(ONLY) $(if $(GAS),--gas $(GAS)) $(if $(PEOPLE),--people $(PEOPLE)) \
		$(if $(SIGNALS),--signals $(SIGNALS))

signoff: $(VENV)/.dev icarus verilator
	$(BIN)/python signoff/all.py $(ONLY)

icarus verilator ghdl cross-compilers:
	@sh scripts/install-$@.sh

$(BIN)/pip:
	@PYTHON=$(PYTHON) sh scripts/make-venv.sh $(VENV)

EXTRAS_dev := [dev,fpga]
EXTRAS_bench := [bench,fpga]

$(VENV)/.base $(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: pyproject.toml | $(BIN)/pip
	@sh scripts/install-mark1.sh $(VENV) '$(EXTRAS_$*)'
	@touch $@

clean:
	rm -rf $(VENV) .tools .signoff .mypy_cache .pytest_cache .ruff_cache
