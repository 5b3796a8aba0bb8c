# Each target sets up what it needs, without root: the venv here, PHP and WordPress in the user's cache.

VENV ?= .venv
PYTHON ?= python3
BIN := $(VENV)/bin

# uv is quicker, and brings its own Python where the machine's is too old.
ifneq ($(shell command -v uv),)
CREATE = uv venv --quiet --python '>=3.11' $(VENV)
INSTALL = uv pip install --quiet --compile-bytecode --python $(BIN)/python
else
CREATE = $(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("This needs Python 3.11 or later, or uv.")' \
	&& $(PYTHON) -m venv $(VENV)
INSTALL = $(BIN)/python -m pip install --quiet
endif

# The tests call make themselves, and must not inherit these.
unexport ARGS MAKEFLAGS

.PHONY: demo test test-php test-plugins serve-plugins soak bench lint screenshots docs

demo: $(VENV)/.demo
	@$(BIN)/respira-tui demo $(ARGS)

test: $(VENV)/.dev test-php
	@$(BIN)/python -c 'from respira_tui.demo.parts import fetch_parts; fetch_parts()'
	$(BIN)/pytest -n 2 $(ARGS)

# The bridge's pure PHP, without WordPress. CI may not skip it.
test-php:
ifeq ($(shell command -v phpunit)$(filter true,$(CI)),)
	@echo 'Skipped the PHP unit tests: phpunit is not installed.'
else
	phpunit
endif

# Against real plugins, in the folder that RESPIRA_TEST_PLUGINS names. Needs MariaDB. See docs/real-plugins.md.
test-plugins: $(VENV)/.dev
	$(BIN)/pytest tests/plugins $(ARGS)

# The same site, to try by hand. It prints the variables that reach it.
serve-plugins: $(VENV)/.dev
	@$(BIN)/python -m tests.plugins

# The long form of the random tests: 200 killed runs on each kind of site, 200 rounds among people at work, and more random playbooks.
soak: $(VENV)/.dev
	KILLS=200 ROUNDS=200 PLAYBOOKS=300 CASES=100 $(BIN)/pytest -n 2 --timeout 0 \
		tests/sessions/test_kills.py tests/sessions/test_people.py tests/sessions/test_random_playbooks.py \
		tests/tools/test_write_back.py

# Writes the reference in docs/tools.md from a real site's catalogue.
docs: $(VENV)/.dev
	WRITE_DOCS=1 $(BIN)/pytest -q tests/tools/test_catalogue.py -k reference

# Beside the peers; ARGS=features or ARGS=wide for small and large sites. Needs MariaDB and OpenSSH. See docs/performance.md.
bench: $(VENV)/.dev
	$(BIN)/python -m tests.benchmarks $(ARGS)

# Needs Chromium and the Fira Code font (Debian: chromium fonts-firacode).
screenshots: $(VENV)/.dev
	$(BIN)/pytest -q tests/ui/screenshots.py

lint: $(VENV)/.dev
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	phpcs
	php=$$($(BIN)/python -c 'from respira_tui.demo.conda import conda_bin; print(conda_bin("php", "7.4") / "php")') \
		&& find bridge examples respira_tui tests -name '*.php' -print0 | xargs -0 -n 1 "$$php" -d display_errors=stderr -l >/dev/null

$(VENV)/.demo $(VENV)/.dev: $(VENV)/.%: pyproject.toml
	@test -x $(BIN)/python || { $(CREATE); } || { rm -f $(BIN)/python; exit 1; }
	@echo 'Installing into $(VENV)…'
	@$(INSTALL) -e '.[$*]'
	@touch $@
