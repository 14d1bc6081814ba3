PYTHON ?= $(firstword $(foreach name,python3.11 python3.12 python3.13 python3,$(shell $(name) -c "import sys; assert (3, 11) <= sys.version_info; print(sys.executable)" 2>/dev/null)))
BIN = .venv/bin
TOPIC ?= ཟླ་བ
# Passed through the environment, so that the shell never reads it.
override TOPIC := $(value TOPIC)
export TOPIC

.PHONY: poem studio train test lint setup setup-train browser

poem: setup
	@$(BIN)/tibpoem write -- "$$TOPIC"

studio: setup
	@$(BIN)/tibpoem serve

train: setup-train
	@PATH="$(CURDIR)/$(BIN):$$PATH" scripts/train_on_anthology.sh checkpoints/anthology

test: .venv/.test-tools browser
	OMP_NUM_THREADS=1 $(BIN)/python -m pytest --numprocesses 2 --dist loadfile

lint: .venv/.test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy

setup: .venv/.installed

.venv/.installed: pyproject.toml
	@test -n "$(PYTHON)" || { echo "tibpoem needs Python 3.11 or later: make PYTHON=/path/to/python" >&2; exit 2; }
	@test -x $(BIN)/python || "$(PYTHON)" -m venv .venv
	@$(BIN)/pip install --editable . >&2
	@touch $@

setup-train: .venv/.training-tools

.venv/.training-tools: .venv/.installed
	$(BIN)/pip install torch==2.13.0
	$(BIN)/pip install --editable ".[train]"
	@touch $@

.venv/.test-tools: .venv/.training-tools
	$(BIN)/pip install --editable ".[test]"
	@touch $@

# The page's tests need Chromium and Firefox, each with its driver, and skip a browser that is missing.
# Installing them takes root and apt. Debian has no geckodriver, so that comes from conda-forge, if micromamba is here.
browser: setup
	@{ command -v chromedriver && command -v firefox; } >/dev/null || [ "$$(id -u)" != 0 ] || ! command -v apt-get >/dev/null \
		|| { apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium chromium-driver firefox-esr; } \
		|| echo "The browsers could not be installed, so the page's tests will be skipped." >&2
	@command -v geckodriver >/dev/null || test -x .venv/geckodriver/bin/geckodriver || ! command -v micromamba >/dev/null \
		|| micromamba create -q -y -p "$(CURDIR)/.venv/geckodriver" -c conda-forge geckodriver \
		|| echo "geckodriver could not be installed, so the page will not be tested in Firefox." >&2
