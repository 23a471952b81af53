# Each target makes its own virtual environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3

.PHONY: demo test lint benchmark clean

demo: .venv-demo/ready
	.venv-demo/bin/awacate demo

test: .venv/ready
	.venv/bin/pytest -n auto

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

benchmark: .venv/ready
	.venv/bin/pip install --quiet --editable ".[peers]"
	.venv/bin/python tests/benchmarks/speed.py

clean:
	rm -rf .venv .venv-demo build dist

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable .
	touch $@

.venv/ready: pyproject.toml
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable ".[test,lint]"
	touch $@
