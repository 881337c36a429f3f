//! What Retake asks of a game.

use crate::{Shot, SoundEvent, Step};

/// A game, as Retake drives it. The same calls serve ordinary play, `rec` and `play`, and
/// recording, watching and exporting inside the game.
pub trait Game {
    /// Advances the simulation. What it does may depend only on its own state and on `step`.
    fn step(&mut self, step: &mut Step<'_>);

    /// Draws a picture. It may be called any number of times between two steps, or never, so it
    /// must not change the simulation.
    fn draw(&mut self, shot: &mut Shot<'_>);

    /// Submits the pictures that are still on their way, for a game that submits them a few draws
    /// late, as from a GPU.
    fn flush(&mut self, _shot: &mut Shot<'_>) {}

    /// Appends the whole state of the simulation. A game that does can be sought in, and can
    /// record, watch and export takes by itself.
    fn save(&self, _out: &mut Vec<u8>) {}

    /// Goes back to a state from [`Game::save`]. The bytes may come from a stranger.
    ///
    /// # Errors
    ///
    /// If the bytes are no such state. The message is shown to the player.
    fn restore(&mut self, _saved: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        Err("this game cannot restore a saved state".into())
    }

    /// Plays, changes or stops a sound on the speakers. These are the sound events of the steps
    /// that the player should hear, and the stops and restarts around a pause or a seek. A restart's
    /// offset may be past the sound's end: a loop then wraps around, and any other is over.
    fn hear(&mut self, _sound: SoundEvent) {}
}
