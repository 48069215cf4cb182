PYTHON ?= python3
PYTHON_COLAB ?= python3.13
BIN = .venv/bin
COLAB = .venv-colab
HOMEWORK = .venv-homework

.PHONY: lab test test-colab test-homework lint notebooks site test-site

# Options go in ARGS, as in: make lab ARGS="~/course --port=9000"
lab: .venv/lab
	$(BIN)/gradient-course $(ARGS)

test: .venv/test
	$(BIN)/python -m pytest -n 2 $(ARGS)

# The lessons and the helper on Colab's versions. They have Notebook 6, so `make test` drives 7.
# The explorer is driven in a plain JupyterLab, which needs ipywidgets 7's own page scripts.
test-colab: $(COLAB)/installed
	$(COLAB)/bin/python -m pytest -n 2 --ignore-glob='tests/test_site*' --ignore=tests/test_grids.py \
		--ignore=tests/test_notebook7.py --ignore=tests/test_explorer_browser.py
	JUPYTER_PATH="$(CURDIR)/$(COLAB)/widgets7/share/jupyter" \
		$(COLAB)/bin/python -m pytest tests/test_explorer_browser.py

test-homework: $(HOMEWORK)/installed
	HOMEWORK=true $(HOMEWORK)/bin/python -m pytest tests/test_homework.py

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

# pip is not told to keep Colab's versions. The grep prints any that it replaced, and then fails.
$(COLAB)/installed: pyproject.toml constraints-colab.txt
	$(PYTHON_COLAB) -m venv --clear $(COLAB)
	$(COLAB)/bin/python -m pip install -r constraints-colab.txt
	$(COLAB)/bin/python -m pip freeze > $(COLAB)/before
	$(COLAB)/bin/python -m pip install -e ".[test]"
	$(COLAB)/bin/python -m pip freeze > $(COLAB)/after
	! grep -Fxv -f $(COLAB)/after $(COLAB)/before
	$(COLAB)/bin/python -m pip check
	$(COLAB)/bin/python -m pip install --target $(COLAB)/widgets7 jupyterlab_widgets==1.1.11
	touch $@

# An environment of its own, since nbgrader adds its menus to JupyterLab.
$(HOMEWORK)/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv $(HOMEWORK)
	$(HOMEWORK)/bin/python -m pip install -c constraints.txt -e ".[homework,test]"
	touch $@

web/node_modules/installed: web/package.json
	cd web && npm install --ignore-scripts --no-audit --no-fund
	touch $@
