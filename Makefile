PYTHON ?= python3
BIN = .venv/bin

.PHONY: lab test lint notebooks site test-site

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

# Only these two need Node.js.
site: .venv/site web/node_modules/installed
	$(BIN)/python -m web

test-site: site .venv/test
	SITE=site $(BIN)/python -m pytest -n 2 --dist=worksteal tests/test_site*.py $(ARGS)

# These files record what is installed, so a learner never waits for the test tools.
.venv/lab: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -c constraints.txt -e .
	touch $@

.venv/test .venv/lint .venv/site: .venv/lab
	$(BIN)/python -m pip install -c constraints.txt -e ".[$(@F)]"
	touch $@

web/node_modules/installed: web/package.json
	cd web && npm install --ignore-scripts --no-audit --no-fund
	touch $@
