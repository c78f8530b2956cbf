PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test lint parser

demo: .venv/plain.installed
	$(BIN)/aspectra extract examples/reviews.csv
	$(BIN)/aspectra report examples/reviews.csv --group-by branch --date-column date -o report.html

test: .venv/dev.installed
	$(BIN)/pytest

lint: .venv/dev.installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	$(BIN)/mypy

# Installs spaCy's English parser, unless ASPECTRA_PARSER names another, and fails if it does not load.
parser: .venv/dev.installed
	@[ -n "$$ASPECTRA_PARSER" ] || $(BIN)/pip show --quiet en_core_web_sm 2>/dev/null || $(BIN)/python -m spacy download en_core_web_sm
	$(BIN)/python -c 'from aspectra.text.parsing import parse; next(parse([["Good", "tea"]]))'

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "Aspectra needs Python 3.11 or later: make PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/plain.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	@touch $@

.venv/dev.installed: pyproject.toml constraints.txt | $(BIN)/python
	$(BIN)/pip install --quiet --constraint constraints.txt --editable ".[dev]"
	@touch $@ .venv/plain.installed
