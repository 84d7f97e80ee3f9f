PYTHON ?= python3
SCRIPTS := $(if $(filter Windows_NT,$(OS)),Scripts,bin)
BIN := .venv/$(SCRIPTS)
PYTEST := $(BIN)/pytest -q -n 3 --dist loadscope

.PHONY: demo test extras test-skipped lint wheel-check

demo: .venv/installed
	$(BIN)/magnet demo

# Tests of an extra that is not installed are skipped; `make extras` installs them all.
test: .venv/installed-dev
	$(PYTEST)

# Only what the last `make test` skipped, now with the extras.
test-skipped: extras
	$(PYTEST) --last-skipped

extras: .venv/installed-dev
	$(BIN)/python -m pip install -q "torch==2.13.0" -e ".[browser,cluster,mcp,ocr,train]"

lint: extras
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The demo, from a wheel, with no extras and away from the source.
wheel-check: export ANDROID_ADB_SERVER_PORT = 5137
wheel-check: .venv/installed
	rm -rf build
	$(BIN)/python -m pip wheel -q --no-deps -w build/wheel .
	$(PYTHON) -m venv build/core
	build/core/$(SCRIPTS)/python -m pip install -q build/wheel/*.whl
	cd build/core && $(SCRIPTS)/magnet demo --out demo
	$(BIN)/python -c "import adbutils; adbutils.adb.server_kill()"

.venv/installed: setup.cfg
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install -q -e .
	touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/python -m pip install -q -e ".[dev]"
	touch $@
