PYTHON ?= python3
BIN := .venv/bin
# The public data that `papers` and `bench` read.
DATA ?= ../shared/data

.PHONY: install demo test lint dist papers bench

install: .venv/installed

.venv/installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "lexboot needs Python 3.11 or later: make PYTHON=python3.12")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# What spark-submit needs on nodes with no internet. PACK=--s3 adds the connector for s3a://.
DIST ?= dist
dist: install
	$(BIN)/lexboot pack $(DIST) $(PACK)
	cp -R jobs conf $(DIST)/

demo: install
	$(BIN)/lexboot run demo/corpus.jsonl --store out/demo --seeds demo/seeds --name demo

# The tables in docs/papers.md. WordNet comes from `apt install wordnet-base`, or from $WNSEARCHDIR.
OUT ?= out
papers: install
	$(BIN)/python -m benchmarks.papers $(DATA) $(OUT)/papers

# The figures in docs/performance.md and docs/combined.md. ONLY="annotator lookup" runs some of them.
bench: install
	$(BIN)/python -m benchmarks $(DATA) $(ONLY)

test: install
	$(BIN)/pytest -q --numprocesses 2 --dist loadfile --durations 15

lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
