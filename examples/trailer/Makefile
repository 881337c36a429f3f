# Makes a wide video, a vertical one and a GIF of the shots in shots.csv.
#
# As it stands it records and cuts the built-in racer. For your own game, set GAME, empty
# OTHER_GAMES, and list your takes in TAKES and your shots in shots.csv.

GAME = retake racer --ai
# For rows of shots.csv that name a game.
OTHER_GAMES = --game 'canyon=$(GAME) --track canyon'
TAKES = alpine.take canyon.take
# Options for every version, such as --mute music --music theme.ogg.
OPTIONS = --lufs -14

# `retake edit` knows which shots have changed, the game's own files included, so it always runs.
.PHONY: all trailer.mp4 vertical.mp4 loop.gif view retake

EDIT = retake edit shots.csv $(OTHER_GAMES) $(OPTIONS) -o $@
WIDE = 1280x720
TALL = 720x1280
SMALL = 480x270

all: trailer.mp4 vertical.mp4 loop.gif

trailer.mp4: $(TAKES)
	$(EDIT) --size $(WIDE) -- $(GAME)

vertical.mp4: $(TAKES)
	$(EDIT) --size $(TALL) --crop -- $(GAME)

loop.gif: $(TAKES)
	$(EDIT) --size $(SMALL) --fps 20 -- $(GAME)

TAKE = $(firstword $(TAKES))

# Watch a take, and mark shots with I and O.
view: $(TAKE)
	retake view $(TAKE) -- $(GAME)

# `make retake AT=8s` hands you the controls at that moment.
retake: $(TAKE)
	retake rec -o better.take --continue $(TAKE) $(AT:%=--at %) -- $(GAME)

# A take that is missing is recorded with nobody at the keys.
%.take:
	retake rec -o $@ --headless --frames 12s --seed 1 -- $(GAME) --track $*
