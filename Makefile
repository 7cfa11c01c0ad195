# Everything is installed inside this folder: Python packages in .venv, and programs in .tools.
PYTHON ?= python3
DATA ?= data
export PATH := $(CURDIR)/.venv/bin:$(CURDIR)/.tools/bin:$(PATH)
INSTALL = .venv/bin/python -m pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable

.PHONY: demo install test lint benchmark

demo: install
	@.venv/bin/nmt csv examples/signups.csv
	@.venv/bin/nmt translate "No nos gusta la lluvia." --to en

install: .venv/.installed

test: .tools/.installed
	.venv/bin/pytest -q

lint: .venv/.developing
	.venv/bin/ruff check .
	.venv/bin/ruff format --check .
	.venv/bin/mypy

benchmark: .tools/.installed
	$(INSTALL) ".[benchmark]"
	.venv/bin/python scripts/get_programs.py .tools redis-server docker-compose qsv
	.venv/bin/python -m benchmarks $(DATA)

.venv/bin/python:
	$(PYTHON) -m venv .venv

.venv/.installed: pyproject.toml constraints.txt | .venv/bin/python
	$(INSTALL) .
	@touch $@

.venv/.developing: pyproject.toml constraints.txt | .venv/bin/python
	$(INSTALL) ".[train,hub,plot,test]"
	@touch $@ .venv/.installed

.tools/.installed: .venv/.developing
	.venv/bin/python scripts/get_programs.py .tools redis-server docker-compose
	@touch $@
