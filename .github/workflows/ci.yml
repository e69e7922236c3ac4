name: CI

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    name: README's test command, ruff and mypy
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: .ci/run

  versions:
    name: Python ${{ matrix.python }}, ${{ matrix.resolution }} dependencies
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        include:
          - python: "3.10"
            resolution: lowest-direct
          - python: "3.13"
            resolution: highest
            boundscheck: "1"
            cppflags: -DGENSIM_PU_PLAIN_LOOPS
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - run: pip install uv && python -m venv .venv
      - run: uv pip install --resolution ${{ matrix.resolution }} -e ".[test]"
        env:
          GENSIM_PU_BOUNDSCHECK: ${{ matrix.boundscheck }}
          CPPFLAGS: ${{ matrix.cppflags }}
      - run: .venv/bin/python -m pytest

  wheels:
    name: Source distribution, and wheels built from it
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      - run: pip install build "cibuildwheel~=4.4"
      - run: python -m build --sdist
      - run: cibuildwheel --output-dir dist dist/*.tar.gz
      - uses: actions/upload-artifact@v4
        with:
          name: distributions
          path: dist/
