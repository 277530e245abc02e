PYTHON ?= python3
BIN := .venv/bin
# Most tests wait on real servers, so twice as many run at once as there are cores.
TEST_JOBS ?= 4
# What uv makes the newest environment with: a version, or the path of a Python.
NEWEST_PYTHON ?= 3.15
# A wheel of an older release is better than a newer release that needs a compiler.
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --prefer-binary --editable
UV := $(BIN)/uv --quiet

.PHONY: run quick test lint lint-python lint-js bench environments wheels

run: .venv/installed
	$(BIN)/python manage.py serve $(ARGS)

quick: .venv/installed-test
	$(BIN)/pytest -n auto --dist worksteal --ignore tests/e2e --ignore tests/js $(ARGS)

# A file's tests stay together, since they share a server or a browser. conftest.py orders the files.
test: .venv/installed-test
	$(BIN)/pytest -n $(TEST_JOBS) --dist loadfile --no-loadscope-reorder $(ARGS)

lint: lint-python lint-js

lint-python: .venv/installed-lint
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-js: node_modules/.package-lock.json
	npm run --silent lint

bench: .venv/installed-test
	$(BIN)/python -m benchmarks $(ARGS)

# Two more installations for the tests to play on: the lowest declared versions, and the newest Python.
environments: .venv/installed-test
	$(UV) venv --clear --python 3.11 .cache/lowest
	$(UV) pip install --python .cache/lowest --resolution lowest-direct --only-binary :all: --editable '.[uvicorn]'
	$(UV) venv --clear --python $(NEWEST_PYTHON) .cache/newest
	$(UV) pip install --python .cache/newest --only-binary :all: --editable '.[uvicorn]'

# Fails if pip, on a platform that the tests do not run on, would choose a version with no wheel.
wheels: .venv/installed-test
	for platform in x86_64-apple-darwin aarch64-apple-darwin x86_64-pc-windows-msvc aarch64-pc-windows-msvc; do \
	  export MACOSX_DEPLOYMENT_TARGET=15.0; target="--no-python-downloads --python-version 3.13 --python-platform $$platform"; \
	  $(UV) pip compile $$target pyproject.toml >.venv/chosen.txt && \
	  $(UV) pip compile $$target --only-binary :all: .venv/chosen.txt >/dev/null || exit 1; \
	done

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Orbgame needs Python 3.11 or later: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	$(INSTALL) .
	@touch $@

.venv/installed-%: pyproject.toml | $(BIN)/python
	$(INSTALL) '.[test,$*]'
	@touch $@ .venv/installed .venv/installed-test

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund
