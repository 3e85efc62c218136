PYTHON ?= python3
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check install --quiet --constraint constraints.txt
CPU_INDEX := https://download.pytorch.org/whl/cpu

.PHONY: demo lock test

demo: .venv/.installed
	@$(BIN)/python examples/demo.py

test: .venv/.installed
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest

# Record what .venv holds now.
lock:
	{ head -n 1 constraints.txt; $(BIN)/pip freeze --all --exclude-editable --exclude pip | sed 's/+cpu$$//'; } > .venv/lock
	mv .venv/lock constraints.txt

# PyPI's torch for Linux brings gigabytes of CUDA libraries. So without a GPU, try for the CPU build first:
# a wheel that pip already knows of, then PyTorch's own index. Failing both, the last step takes PyPI's.
.venv/.installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("bugbrief needs Python 3.11 or newer: make PYTHON=python3.11")'
	@echo "Setting up .venv. The first time, this takes a few minutes."
	@test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	@nvidia-smi -L >/dev/null 2>&1 \
		|| $(PIP) --no-deps --no-index torch 2>/dev/null \
		|| $(PIP) --no-deps --index-url $(CPU_INDEX) --retries 1 --timeout 15 torch 2>/dev/null \
		|| echo "Found no CPU build of torch, so taking PyPI's."
	$(PIP) --editable '.[dev]'
	@touch $@
