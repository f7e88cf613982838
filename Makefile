# Needs only Python 3.11 to 3.13 and make. Everything is installed into .venv.
PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready

.PHONY: start test test-fast lint install requirements

start: $(READY)
	$(BIN)/slr start $(ARGS)

test: $(READY)
	$(BIN)/pytest --numprocesses=auto --dist=loadscope $(ARGS)

test-fast: $(READY)
	$(BIN)/pytest --numprocesses=auto --dist=loadscope -m "not slow and not browser" $(ARGS)

lint: $(READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

install: $(READY)

# Run after changing the dependencies in pyproject.toml.
requirements: $(READY)
	$(BIN)/uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make requirements" --quiet -o requirements.txt

$(READY): requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv --constraint requirements.txt
	$(BIN)/uv pip install --quiet --python $(BIN)/python --compile-bytecode -r requirements.txt -e .
	touch $@
