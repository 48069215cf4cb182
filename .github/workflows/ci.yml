name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    strategy:
      matrix:
        python: ["3.11", "3.14"]
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0  # the upgrade is tested on the releases' own notebooks
      - uses: actions/setup-python@v7
        with:
          # The first is for Colab's versions, and the last is the default.
          python-version: |
            3.13
            ${{ matrix.python }}
      - run: bash .ci/run

  # The lowest versions that pyproject.toml allows. The test tools have no lower bounds, so they
  # come second, at their newest, and uv leaves what is already installed alone.
  lowest:
    runs-on: ubuntu-latest
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - run: sudo apt-get update -qq && sudo apt-get install -y -qq fonts-noto-cjk
      - run: python -m pip install uv
      - run: uv venv
      - run: uv pip install --resolution lowest-direct -r pyproject.toml
      - run: uv pip install -e ".[test]"
      # These two start plain servers, where ipywidgets 7 does not fit the page scripts it comes with.
      - run: >-
          .venv/bin/python -m pytest -n 2
          --ignore=tests/test_explorer_browser.py --ignore=tests/test_notebook7.py

  # No make here: these follow the README's route for Windows.
  windows-and-macos:
    runs-on: ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
            chromium: C:\Program Files\Google\Chrome\Application\chrome.exe
          - os: macos-latest
            chromium: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    env:
      CHROMIUM: ${{ matrix.chromium }}
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.13"
      - run: python -m pip install -c constraints.txt ".[test]"
      - run: gradient-course "${{ runner.temp }}/我的 课程" --copy-only
      - run: python -m pytest -n 2
