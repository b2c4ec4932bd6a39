PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: demo test install docs

demo: install
	$(BIN)/ocpipe process --descriptor frames.yaml corpora/sample --metadata corpora/sample.csv \
		--to xmi --to brat --to jsonl --to csv --to html --output demo-output --overwrite
	$(BIN)/ocpipe summarize demo-output
	@head -n 4 demo-output/tumors.csv | cut -d, -f1-8,10,14-16
	@echo "Open demo-output/html/index.html for the notes, and demo-output/summary/index.html for the patients."

test: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest $(PYTEST_OPTIONS)

install: .venv/installed

# Writes the part of the reference page that comes from the annotators' declarations.
docs: install
	{ sed '/^## /,$$d' docs/annotators.md; $(BIN)/ocpipe components $$($(BIN)/ocpipe components | sed '/^$$/,$$d; s/ .*//'); } > docs/annotators.new
	mv docs/annotators.new docs/annotators.md

# PyPI's torch for Linux brings gigabytes of CUDA, so the CPU build goes in first: from pip's own sources if it is there.
.venv/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(INSTALL) 'torch==2.13.0+cpu' 2>/dev/null || $(BIN)/python -m pip install --quiet --no-deps --index-url https://download.pytorch.org/whl/cpu torch==2.13.0
	$(INSTALL) --editable .
	touch $@

.venv/developing: .venv/installed
	$(INSTALL) --editable '.[dev,dask,spark]'
	touch $@
