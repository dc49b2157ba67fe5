PYTHON ?= python3
BIN := .venv/bin
NATIVE := setup.py $(shell find ext -type f)
BUILT := .venv/built

.PHONY: bench test clean

# Time, check and chart every solver. Options go in ARGS, as in: make bench ARGS="--budget 1"
bench: $(BUILT)
	$(BIN)/pytest --benchmark $(ARGS)

test: $(BUILT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest $(ARGS)

clean:
	rm -rf .venv build dist src/*.egg-info .benchmarks .hypothesis .*_cache
	find . \( -name '*.so' -o -name __pycache__ \) -prune -exec rm -rf {} +

$(BIN)/pip:
	$(PYTHON) -m venv .venv

$(BUILT): pyproject.toml $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet --disable-pip-version-check --editable ".[dev]"
	touch $@
