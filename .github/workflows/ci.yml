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
    # .ci/run installs Chromium with apt-get, so it needs Debian and root.
    container: python:3.11-bookworm
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # .ci/installed clones the checkout.
      - run: git config --global --add safe.directory '*'
      - name: Install the newest supported Python
        run: pip install uv && uv python install 3.13
      - run: .ci/run

  portable:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.13"
          cache: pip
      - run: pip install -r requirements.txt -e .
      - name: Test what a student installs
        run: >-
          pytest --numprocesses=auto -m "not browser"
          tests/formulas tests/datasets tests/plots tests/homework tests/marking
      - name: Release, grade and export without confinement
        run: slr demo --unconfined
