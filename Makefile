# Each target makes its own virtual environment. Only Python 3.11 or later and make are needed.
PYTHON ?= python3
PLUGINS = --editable plugins/awacate-sklearn --editable plugins/awacate-lexical \
	--editable plugins/awacate-dask
USER_EXTRAS = $(shell $(PYTHON) -c 'import tomllib; \
	extras = tomllib.load(open("pyproject.toml", "rb"))["project"]["optional-dependencies"]; \
	print(",".join(extras.keys() - {"test", "lint", "peers"}))')
LOWEST_TESTS ?= tests/corpus tests/cli plugins/awacate-lexical plugins/awacate-sklearn

.PHONY: demo test test-slow test-lowest lint embeddings docs benchmark clean

demo: .venv-demo/ready
	.venv-demo/bin/awacate demo

test: .venv/ready
	.venv/bin/pytest -n auto --dist loadgroup -m "not slow"

# The real corpora, browsers, encoders, clusters, the manual's examples, and installs.
test-slow: .venv/ready
	.venv/bin/pytest -n auto --dist loadgroup -m slow

# With kernels of its own, as two versions of numba would overwrite each other's.
test-lowest: .venv-lowest/ready
	NUMBA_CACHE_DIR="$(CURDIR)/.venv-lowest/kernels" \
		.venv-lowest/bin/pytest -n auto --dist loadgroup $(LOWEST_TESTS)

lint: .venv/ready
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy
	.venv/bin/lint-imports

# Apart, because PyTorch is large. Once it is installed, `make test-slow` tests this plugin too.
embeddings: .venv/ready
	.venv/bin/pip install --quiet torch==2.13.0 --editable plugins/awacate-embeddings

docs: .venv/ready
	.venv/bin/awacate plugins awacate --markdown > docs/components.md

benchmark: .venv/ready
	.venv/bin/pip install --quiet --editable ".[peers]"
	.venv/bin/python tests/benchmarks/run.py

clean:
	rm -rf .venv .venv-demo .venv-lowest build dist

.venv-demo/ready: pyproject.toml
	$(PYTHON) -m venv .venv-demo
	.venv-demo/bin/pip install --quiet --editable ".[serve]"
	touch $@

.venv/ready: pyproject.toml $(wildcard plugins/*/pyproject.toml)
	$(PYTHON) -m venv .venv
	.venv/bin/pip install --quiet --editable ".[test,lint]" $(PLUGINS)
	touch $@

# The lowest versions allowed of all that a user installs, then the newest test tools that fit them.
# schemathesis is left out: the release that fits would hold pytest back.
.venv-lowest/ready: UV = .venv-lowest/bin/python -m uv pip
.venv-lowest/ready: pyproject.toml $(wildcard plugins/*/pyproject.toml)
	$(PYTHON) -m venv --clear .venv-lowest
	.venv-lowest/bin/pip install --quiet uv
	$(UV) install --quiet --resolution lowest-direct --only-binary :all: \
		--editable ".[$(USER_EXTRAS)]" $(PLUGINS)
	$(UV) freeze --quiet --exclude-editable > .venv-lowest/floors.txt
	echo schemathesis | $(UV) install --quiet --constraints .venv-lowest/floors.txt --excludes - \
		--editable ".[test]"
	touch $@
