# Each target installs what it lacks.

RETAKE := target/release/retake

.PHONY: linker build demo gif scene tables eval-tables compare-trials test-build test test-current lint compatibility survey bench fuzz dist check-install check-fresh check-windows

# Rust links with the system's C compiler.
linker:
	@command -v cc >/dev/null || scripts/install-packages gcc libc6-dev

build: linker
	cargo build --release --locked

RACER := target/demo/examples/racer

# The racer records and renders by itself, so no tool is compiled. Meanwhile ffmpeg is installed.
demo: linker
	scripts/install-packages ffmpeg & setup=$$!; \
		cargo build --locked --profile demo --package retake-demo --example racer; built=$$?; \
		wait $$setup && exit $$built
	take=$$($(RACER) --ai --laps 1 --seed 1 --headless --replays target/demo/takes) && \
		$(RACER) --export $$take --camera director --ffmpeg-arg=-preset --ffmpeg-arg=veryfast -o demo.mp4
	@echo 'Made demo.mp4. To drive yourself, run $(RACER)'

gif: build
	scripts/readme-gif $(RETAKE) docs/stutter.gif

SCENE := target/lighthouse

scene: build
	scripts/install-packages ffmpeg
	cargo run --release --locked --example lighthouse -- $(SCENE)
	$(RETAKE) cutscene run $(SCENE)/scene.xml --stage $(SCENE)/stage.xml -o $(SCENE)/scene.take
	$(RETAKE) render $(SCENE)/scene.take -o scene.mp4 -- $(RETAKE) cutscene stage $(SCENE)/stage.xml

tables: build
	scripts/racer-tables $(RETAKE) target/tables bake

eval-tables: build
	scripts/racer-tables $(RETAKE) target/tables time compare

compare-trials: build
	scripts/setup
	scripts/compare-trials $(RETAKE) target/compare-trials

# The set-up waits on the network and the build on the cores, so they run side by side.
test-build: linker
	scripts/setup & setup=$$!; cargo test --locked --no-run; built=$$?; wait $$setup && exit $$built

# The SDL3 under this sdl2-compat may have no ALSA. `test-current` has one that does.
test: test-build
	cargo test --locked --no-fail-fast
	LD_LIBRARY_PATH=$(CURDIR)/target/tools/sdl2-compat/lib cargo test --locked --test e2e -- hook:: \
		--skip the_players_own_alsa_device

UNSTABLE := /var/tmp/retake-unstable

test-current: linker
	scripts/setup
	scripts/test-current $(UNSTABLE)

lint:
	scripts/lint

compatibility: build
	scripts/setup
	GAMES='$(abspath $(GAMES))' UNSTABLE='$(UNSTABLE)' scripts/compatibility $(ONLY)

SEED := 1

survey: build
	scripts/setup
	scripts/survey $(SEED) $(ONLY)

bench: build
	scripts/setup
	UNSTABLE='$(UNSTABLE)' cargo bench --locked --bench speed -- $(ONLY)

SECONDS := 60

fuzz:
	scripts/fuzz $(SECONDS) $(ONLY)

dist: build
	scripts/dist target/release dist

check-install: dist
	rm -rf --one-file-system target/new-user
	scripts/check-install target/new-user $(ONLY)

check-fresh:
	scripts/check-fresh demo test

check-windows: build
	scripts/check-windows $(RETAKE)
