//! A snapshot: the little that the SDK remembers between steps, then the game's own bytes.
//! `docs/determinism.md` specifies it.

use super::Simulation;
use super::input::Input;
use crate::{Error, Event, Frame, Game, Name, Result, SoundStart};
use retake_format::Snapshot;
use retake_wire::{Codec, Report};
use std::mem;

const LAYOUT: u8 = 1;

impl Simulation {
    /// Replaces `out` with a snapshot, or returns `false` if the game saves nothing. Once `out`
    /// has grown, this does not allocate.
    pub fn save(&self, game: &dyn Game, out: &mut Vec<u8>) -> bool {
        out.clear();
        LAYOUT.put(out);
        let down = self.input.buttons_before;
        down.count_ones().put(out);
        let buttons = self.setup.buttons.iter().enumerate();
        buttons.filter(|(index, _)| down >> index & 1 == 1).for_each(|(_, name)| name.put(out));
        let sounds = self.voices.resumed();
        (sounds.len() as u32).put(out);
        sounds.for_each(|start| start.put(out));

        let ours = out.len();
        game.save(out);
        out.len() > ours
    }

    /// A buffer for this game's snapshots, with room for them to grow, unless it saves nothing.
    pub fn snapshot_buffer(&self, game: &dyn Game) -> Option<Vec<u8>> {
        let mut buffer = Vec::new();
        self.save(game, &mut buffer).then(|| Vec::with_capacity(buffer.len() * 2 + (32 << 10)))
    }

    /// Reports a snapshot, made in `buffer`, as the event that `kind` makes of it.
    pub fn report_snapshot(
        &self,
        game: &dyn Game,
        buffer: &mut Vec<u8>,
        kind: fn(Snapshot) -> Event,
        report: impl FnOnce(&Report),
    ) {
        if !self.save(game, buffer) {
            return;
        }
        let lent = Report::Event(kind(Snapshot { bytes: mem::take(buffer) }));
        report(&lent);
        if let Report::Event(Event::Start(snapshot) | Event::Snapshot(snapshot)) = lent {
            *buffer = snapshot.bytes;
        }
    }

    /// Jumps to the snapshot from before `frame`. What is held or tweaked must be fed again.
    pub fn jump(&mut self, game: &mut dyn Game, frame: Frame, snapshot: &[u8]) -> Result<()> {
        self.input = Input::at_rest(&self.setup);
        (self.frame, self.quit) = (frame, false);
        self.forget_reports();
        self.restore(game, snapshot)
    }

    /// Puts the game back to a snapshot, and leaves the input as it is.
    pub fn restore(&mut self, game: &mut dyn Game, mut snapshot: &[u8]) -> Result<()> {
        let (down, sounds) = read_ours(&mut snapshot)
            .ok_or_else(|| Error::BadState("this release of Retake did not save it".into()))?;
        game.restore(snapshot).map_err(|error| Error::BadState(error.to_string()))?;

        let bits = down.iter().filter_map(|name| self.setup.button_bit(name).ok());
        self.input.buttons_before = bits.fold(0, |all, bit| all | bit);
        self.voices.clear();
        for start in sounds {
            // Whatever a take says, the game hears only of sounds that it has and can play.
            if let Ok((name, hash)) = self.setup.find_sound(&start.name)
                && (start.gain + start.pan + start.pitch).is_finite()
            {
                self.voices.start(&SoundStart { name, hash, ..start });
            }
        }
        Ok(())
    }
}

fn read_ours(bytes: &mut &[u8]) -> Option<(Vec<Name>, Vec<SoundStart>)> {
    u8::get(bytes).filter(|&layout| layout == LAYOUT)?;
    Some((Codec::get(bytes)?, Codec::get(bytes)?))
}
