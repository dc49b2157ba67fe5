PYTHON ?= python3
BIN := .venv/$(if $(filter Windows_NT,$(OS)),Scripts,bin)
NATIVE := setup.py $(wildcard ext/*.* ext/*/*.* ext/*/*/*.*)
BUILT := .venv/built
PIP := $(BIN)/python -m pip install --quiet --disable-pip-version-check
# Some containers set this, and then pytest compiles every test again in each of its workers.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: bench test quick lint test-windows kernels wheels peers figures gallery installs clean

# Time, check and chart every solver. Options go in ARGS, as in: make bench ARGS="--budget 1"
bench: $(BUILT)
	$(BIN)/pytest --benchmark $(ARGS)

test: lint
	$(BIN)/pytest -n 2 --dist worksteal $(ARGS)

quick: lint
	$(BIN)/pytest -n 2 -m "not slow" tests $(ARGS)

# The last line spares each process that the tests start from compiling the package again.
lint: $(BUILT)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m compileall -q -x starters src

# Wheels for Windows, macOS and Linux, in dist/. ARGS may name a Python, as in ARGS=3.13
wheels: $(BUILT)
	$(BIN)/python tools/wheels.py $(ARGS)

# Run the tests on the Windows wheel, under Wine.
test-windows: $(BUILT)
	$(BIN)/python tools/wheels.py 3.11 win_amd64
	sh tools/wine.sh $(ARGS)

# Compile the GPU's kernels with NVIDIA's own compiler. That needs no card.
kernels: $(BUILT)
	$(PIP) --editable ".[gpu]"
	$(BIN)/python tools/kernels.py

# Add other people's solvers to the benchmarks and tests.
peers: $(BUILT)
	$(PIP) --editable ".[peers]"

# Measure the tables in docs/figures.md. ARGS picks topics, as in: make figures ARGS=mines
figures: peers
	$(BIN)/python -m benchmarks.figures $(ARGS)

gallery: $(BUILT)
	PATH="$(CURDIR)/$(BIN):$$PATH" sh docs/gallery/redraw.sh

# Install from a wheel and from git, into new environments, and run a benchmark in each.
installs: $(BUILT)
	PYTHON="$(PYTHON)" sh tools/installs.sh

clean:
	rm -rf .venv build dist src/*.egg-info .benchmarks .hypothesis .*_cache
	find src tests benchmarks examples tools \( -name '*.so' -o -name __pycache__ \) -prune -exec rm -rf {} +

.venv/pyvenv.cfg:
	$(PYTHON) -m venv .venv

$(BUILT): pyproject.toml $(NATIVE) | .venv/pyvenv.cfg
	$(PIP) --editable ".[dev]"
	touch $@
