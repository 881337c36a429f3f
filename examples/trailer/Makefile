# Builds trailer.mp4 from takes. A shot's pictures and its sound are made apart, so a changed
# sound redoes only `mix` and `mux`, and the game runs again only for a changed take.
#
# As it stands it records and cuts the built-in racer. For your own game, put its takes in takes/
# and set SHOTS and GAME.

# takes/NAME.take for each shot, in order. $* is the shot's name.
SHOTS = alpine canyon
GAME = $(RETAKE) racer --ai --track $*

# The part of a take that is used. play and mix read these options alike.
alpine.cut = --from 6s --to 10s
canyon.cut = --from 10s --to 11s --speed 1/3

PICTURE = --size 1280x720
# A file under sounds/ replaces the game's sound of that name; `play --extract-sounds` shows them.
MIX = $(if $(wildcard sounds),--assets sounds)
MUSIC =
RETAKE = retake

SHELL = bash
.SHELLFLAGS = -o pipefail -c
.SECONDARY:

# Folders are listed too, so that removing a sound counts as a change.
SOUNDS := $(shell test ! -d sounds || find sounds | sed 's/[ :]/\\&/g')

trailer.mp4: $(SHOTS:%=build/%.mov) $(MUSIC)
	$(RETAKE) mux $(SHOTS:%=build/%.mov) $(MUSIC:%=--music % --music-gain -9) -o $@

# mux copies pictures that are already encoded, here and above.
build/%.mov: build/pictures/%.mov build/sound/%.wav
	$(RETAKE) mux $< --audio build/sound/$*.wav -o $@

build/pictures/%.mov: takes/%.take | build/pictures
	$(RETAKE) play $< $($*.cut) $(PICTURE) -- $(GAME) | $(RETAKE) mux -o $@

build/sound/%.wav: takes/%.take $(SOUNDS) | build/sound
	$(RETAKE) mix $< $($*.cut) $(MIX) --bits 24 -o $@

# A take that is missing is recorded with nobody at the keys.
takes/%.take: | takes
	$(RETAKE) rec -o $@ --headless --frames 12s --seed 1 -- $(GAME)

takes build/pictures build/sound:
	mkdir -p $@
