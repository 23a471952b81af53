# Each target makes its own virtual environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3

.PHONY: demo test lint embeddings docs benchmark clean

demo: .venv-demo/ready
	.venv-demo/bin/awacate demo

test: .venv/ready
	.venv/bin/pytest -n auto --dist loadgroup

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Apart, because PyTorch is large. Once it is installed, `make test` tests this plugin too.
embeddings: .venv/ready
	.venv/bin/pip install --quiet torch==2.13.0 --editable plugins/awacate-embeddings

docs: .venv/ready
	.venv/bin/awacate plugins awacate --markdown > docs/components.md

benchmark: .venv/ready
	.venv/bin/pip install --quiet --editable ".[peers]"
	.venv/bin/python tests/benchmarks/run.py

clean:
	rm -rf .venv .venv-demo build dist

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable ".[serve]"
	touch $@

.venv/ready: pyproject.toml $(wildcard plugins/*/pyproject.toml)
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable ".[test,lint]" \
		--editable plugins/awacate-sklearn --editable plugins/awacate-lexical \
		--editable plugins/awacate-dask
	touch $@
