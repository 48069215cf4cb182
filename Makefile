PYTHON ?= python3
BIN = .venv/bin

.PHONY: lab test lint notebooks

# Options go in ARGS, as in: make lab ARGS="~/course --port=9000"
lab: .venv/lab
	$(BIN)/gradient-course $(ARGS)

test: .venv/test
	$(BIN)/python -m pytest -n 2 $(ARGS)

lint: .venv/lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

notebooks: .venv/lab
	$(BIN)/python tools/refresh_notebooks.py $(ARGS)

# These files record what is installed, so a learner never waits for the test tools.
.venv/lab: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

.venv/test .venv/lint: .venv/lab
	$(BIN)/python -m pip install -c constraints.txt -e ".[$(@F)]"
	touch $@
