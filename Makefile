PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt
LIST_ANNOTATORS := from ocpipe.pipeline.registry import built_in_annotators; print(*sorted(built_in_annotators()))

.PHONY: demo test install docs

demo: install
	$(BIN)/ocpipe process --descriptor frames.yaml corpora/sample --metadata corpora/sample.csv \
		--to xmi --to brat --to jsonl --to csv --to html --output demo-output --overwrite
	$(BIN)/ocpipe summarize demo-output
	@head -n 4 demo-output/tumors.csv | cut -d, -f1-8,10,14-16
	@echo
	@cut -d, -f1,3-5 demo-output/events.csv | grep -E '^patient(_id|1),'
	@echo "Open demo-output/html/index.html for the notes, and demo-output/summary/index.html for the patients."

test: .venv/developing
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/pytest $(PYTEST_OPTIONS)

install: .venv/installed

# Writes the part of the reference page that comes from the annotators' declarations.
docs: install
	sed '/^## /,$$d' docs/annotators.md > docs/annotators.new
	$(BIN)/ocpipe components $$($(BIN)/python -c '$(LIST_ANNOTATORS)') >> docs/annotators.new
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
