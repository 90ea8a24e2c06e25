# One optimised build serves playing, tests and benchmarks, so the dependencies are compiled once.
CARGO_FLAGS := --release --locked
MOONSTAGE := $(or $(CARGO_TARGET_DIR),target)/release/moonstage
GAME ?= .
ON_DISPLAY := xvfb-run -a -s '-screen 0 1280x800x24'
LUA_SOURCES := src scripts examples tests benches docs templates
EXTENSION := editors/vscode

.PHONY: run test bench build lint format reference notices windows test-windows web test-web

build:
	@.ci/install build
	cargo build $(CARGO_FLAGS)

# Plays the showcase, or GAME=folder.
run: build
	@.ci/install run
	@if [ "$$(uname)" != Linux ] || [ -n "$$DISPLAY$$WAYLAND_DISPLAY" ]; then \
		$(MOONSTAGE) run "$(GAME)"; \
	else \
		picture="$(abspath $(dir $(MOONSTAGE))..)/showcase.png"; \
		$(MOONSTAGE) run "$(GAME)" --headless --ticks 180 --screenshot "$$picture" && \
		echo "There is no display, so the game was played headless for 3 seconds. Its picture is $$picture"; \
	fi

# The Rust tests also run every game's Lua tests and the docs' samples. Those that are ignored need MOONSTAGE_SAMPLES.
test:
	@.ci/install build run test node
	cargo test $(CARGO_FLAGS) $(if $(MOONSTAGE_SAMPLES),-- --include-ignored)
	MOONSTAGE="$(abspath $(MOONSTAGE))" npm test --prefix $(EXTENSION)

bench: build
	@.ci/install run bench
	@$(ON_DISPLAY) benches/ordinary $(MOONSTAGE)
	@$(ON_DISPLAY) benches/compare $(MOONSTAGE)
	@$(ON_DISPLAY) benches/startup $(MOONSTAGE)
	@benches/scale $(MOONSTAGE)
	@benches/reload $(MOONSTAGE)
	@benches/rewind $(MOONSTAGE)
	@benches/heap $(MOONSTAGE)
	@benches/mods $(MOONSTAGE)
	@benches/maps $(MOONSTAGE)
	@benches/worlds $(MOONSTAGE)
	@benches/collisions $(MOONSTAGE)

lint:
	@.ci/install build lint node
	cargo fmt --check
	rustfmt --check --edition 2024 .fuzz/*.rs
	cargo clippy $(CARGO_FLAGS) --all-targets -- -D warnings
	@.ci/lint-lua $(LUA_SOURCES)
	npm run lint --prefix $(EXTENSION)
	npm run lint --prefix web

format:
	@.ci/install lint node
	cargo fmt
	PATH="$$PATH:target/tools/bin" stylua $(LUA_SOURCES)
	npm run format --prefix $(EXTENSION)
	npm run format --prefix web

# Writes docs/reference.md from docs/api/moonstage.lua.
reference:
	UPDATE_REFERENCE=1 cargo test $(CARGO_FLAGS) --lib reference_is_made_from

# Writes NOTICES.txt from the packages in Cargo.lock.
notices:
	.ci/notices

windows:
	@.ci/install build windows
	@.ci/windows build

test-windows: build windows
	@.ci/install test wine
	@.ci/windows test $(MOONSTAGE)

# The browser's runtime, moonstage-web.zip, beside the desktop's.
web:
	@.ci/install build web node
	@.ci/web

test-web: build web
	@.ci/install run browser
	@.ci/web lint
	MOONSTAGE="$(abspath $(MOONSTAGE))" npm test --prefix web
	MOONSTAGE="$(abspath $(MOONSTAGE))" node web/bench.js
