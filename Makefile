PYTHON ?= python3
# Many tests wait for a server or a child, so even two cores are best used by more workers.
WORKERS ?= 3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt

.PHONY: demo test lint survival any-doxygen armnn accuracy scores bench cassette schemas digests

demo: .venv/installed
	$(BIN)/python -m scraper fetch --release 23.11 --project demo
	$(BIN)/python -m scraper fetch --release 23.08 --project demo -q
	@# diff exits 1 when something really changed.
	$(BIN)/python -m scraper diff 23.08 23.11 --project demo || [ $$? = 1 ]
	$(BIN)/python -m scraper history Chain::Print --project demo
	$(BIN)/python -m scraper includes 23.11 --project demo

test: .venv/installed-dev
	$(BIN)/python -m pytest --numprocesses $(WORKERS) --dist worksteal -q $(if $(ALL),,-m "not slow")

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The chaos and kill tests at full length: 500 faulty runs, 100 kills for each kind of source, and 1,000 simulated days.
survival: .venv/installed-dev
	CHAOS_RUNS=500 KILLS=100 DAYS=1000 $(BIN)/python -m pytest -q -s tests/pipeline/test_survival.py tests/pipeline/test_simulation.py tests/pipeline/test_observed_nights.py

# The datasets and tag files against libclang's and Doxygen's own, on every library. It needs DEBIAN_HEADERS and MORE_DOXYGENS.
accuracy: .venv/installed-dev
	ALL_LIBRARIES=1 $(BIN)/python -m pytest -q -s tests/cxx/test_against_clang.py tests/changes/test_settings.py tests/doxygen/assembly/test_accuracy.py tests/commands/export/test_tags.py

# Whole graphs, includes and history on seven releases of Arm NN, from the reference data.
armnn: .venv/installed-dev
	$(BIN)/python -m pytest -q -s tests/commands/includes/measure_armnn.py

# Debian's libraries under each two versions of Doxygen. It needs DEBIAN_HEADERS and MORE_DOXYGENS.
any-doxygen: .venv/installed-dev
	ALL_LIBRARIES=1 $(BIN)/python -m pytest -q -s tests/changes/test_libraries.py

# The verdicts of diff and of abi-compliance-checker against the compiler's, on the tables of edits and on real
# libraries. It needs abi-compliance-checker, micromamba and LIBRARY_HEADERS.
scores: .venv/installed-dev
	$(BIN)/python -m tests.changes.rules.scores
	$(BIN)/python -m tests.changes.compiling.scores

bench: .venv/installed-dev
	$(BIN)/python -m benchmarks $(ROWS)

cassette: .venv/installed-dev
	$(BIN)/python -m cassettes.demo.record

# The JSON Schemas, and the tables of docs/change-rules.md.
schemas: .venv/installed-dev
	$(BIN)/python -m tests.support.schemas
	$(BIN)/python -m tests.support.rule_tables

# After RULES_VERSION was raised. It needs MORE_DOXYGENS and the reference data.
digests: .venv/installed-dev
	RECORD_DIGESTS=1 FORBID_SKIPS=1 $(BIN)/python -m pytest -q tests/sites/test_rules_version.py

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --editable .
	touch $@

.venv/installed-dev: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) --no-compile --editable '.[dev]'
	touch $@ .venv/installed
