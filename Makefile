PYTHON ?= python3
BIND ?= 127.0.0.1:8000
BIN := .venv/bin
PIP := $(BIN)/python -m pip install --quiet --constraint constraints.txt

.PHONY: run dev test lint bench icons

# Without Python's bytecode, each start compiles the site again.
run test bench: export PYTHONDONTWRITEBYTECODE :=

run: .venv/.site
	@exec $(BIN)/yacht serve --bind $(BIND)

dev: export YACHT_DEBUG := 1
dev: export YACHT_DATA_DIR := $(CURDIR)/.dev-data
dev: export DATABASE_URL :=
dev: export DATABASE_URL_FILE :=
dev: export YACHT_URL :=
dev: .venv/.site
	$(BIN)/yacht migrate --verbosity 0
	$(BIN)/yacht runserver $(BIND)

test: .venv/.tools
	$(BIN)/pytest --numprocesses=auto --dist=worksteal $(ARGS)

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings
	$(BIN)/python -m django translations --check --settings tests.settings

bench: .venv/.tools
	$(BIN)/python -m tests.benchmarks $(ARGS)

# The PNGs are committed. Drawing them again needs Debian's librsvg2-bin and imagemagick.
ICONS := games/static/games/icons
DRAW = rsvg-convert --width $(2) $(3) | convert - -strip +dither -colors 32 $(ICONS)/$(1)-$(2).png
icons:
	$(call DRAW,any,192,$(ICONS)/../icon.svg)
	$(call DRAW,any,512,$(ICONS)/../icon.svg)
	$(call DRAW,maskable,512,$(ICONS)/tile.svg)
	$(call DRAW,apple,180,$(ICONS)/tile.svg)
	$(call DRAW,preview,1200,$(ICONS)/preview.svg)

.venv/.site: pyproject.toml constraints.txt
	@echo "Installing into .venv ..."
	@$(PYTHON) -m venv .venv
	@$(PIP) --editable .
	@touch $@

.venv/.tools: .venv/.site
	@$(PIP) --editable '.[dev,oidc,postgres]'
	@touch $@
