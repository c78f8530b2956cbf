PYTHON ?= python3
BIN := .venv/bin
DEPENDENCIES := pyproject.toml constraints.txt $(wildcard requirements/*.txt)
INSTALL := $(BIN)/pip install --quiet --constraint constraints.txt

.PHONY: demo install test lint floors parser

demo: .venv/light.installed
	$(BIN)/aspectra extract examples/reviews.csv
	$(BIN)/aspectra report examples/restaurants/reviews.csv --group-by branch -o report.html

# Adds PyTorch and transformers, for the pipelines.
install: .venv/plain.installed

test: .venv/dev.installed
	$(BIN)/pytest

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Runs the tests on the oldest version of each dependency that is allowed, in an environment of its own.
floors: | $(BIN)/python
	$(BIN)/pip install --quiet uv
	$(BIN)/uv venv --quiet --clear --python $(BIN)/python build/floors
	$(BIN)/uv pip install --quiet --python build/floors --resolution lowest-direct --editable ".[test]"
	build/floors/bin/pytest

# Installs spaCy's English parser, unless ASPECTRA_PARSER names another, and fails if it does not load.
parser: .venv/dev.installed
	@[ -n "$$ASPECTRA_PARSER" ] || $(BIN)/pip show --quiet en_core_web_sm 2>/dev/null || $(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python -c 'from aspectra.text.parsing import parse; next(parse([["Good", "tea"]]))'

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Aspectra needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/light.installed: $(DEPENDENCIES) | $(BIN)/python
	$(INSTALL) --no-compile --no-warn-conflicts --requirement requirements/light.txt
	$(INSTALL) --no-deps --editable .
	@touch $@

.venv/plain.installed: $(DEPENDENCIES) | $(BIN)/python
	$(INSTALL) --editable .
	@touch $@ .venv/light.installed

.venv/dev.installed: $(DEPENDENCIES) | $(BIN)/python
	$(INSTALL) --editable ".[dev]"
	@touch $@ .venv/plain.installed .venv/light.installed
