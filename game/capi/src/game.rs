//! A game's setup, and its callbacks as a `Game`.

use crate::boundary::{Array, Strings, Text, present};
use crate::shot::ShotHandle;
use crate::sound::Cue;
use crate::status::{misuse, quiet};
use crate::step::StepHandle;
use crate::value::NamedValue;
use retake_sdk::{self as sdk, Game, Result, Shot, SoundEvent, Step};
use std::ffi::c_void;

type Draw = extern "C" fn(*mut c_void, &mut ShotHandle<'_, '_>);

#[repr(C)]
pub struct Setup {
    size: usize,
    name: Text,
    version: Text,
    buttons: Text,
    axes: Text,
    options: Text,
    tweaks: Array<NamedValue>,
    tweak_count: usize,
    sounds: Array<Sound>,
    sound_count: usize,
    pub callbacks: Callbacks,
    rate: Text,
    seed: Array<u64>,
    fixed_step: bool,
}

#[repr(C)]
struct Sound {
    size: usize,
    name: Text,
    path: Text,
    bytes: Array<u8>,
    byte_count: usize,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Callbacks {
    game: *mut c_void,
    step: Option<extern "C" fn(*mut c_void, &mut StepHandle<'_, '_>)>,
    draw: Option<Draw>,
    flush: Option<Draw>,
    save: Option<extern "C" fn(*mut c_void, &mut Vec<u8>)>,
    restore: Option<extern "C" fn(*mut c_void, *const u8, usize) -> bool>,
    hear: Option<extern "C" fn(*mut c_void, i32, &Cue)>,
}

pub struct CGame {
    pub callbacks: Callbacks,
    strings: Strings,
}

#[unsafe(no_mangle)]
pub extern "C" fn retake_write(out: Option<&mut Vec<u8>>, bytes: Array<u8>, count: usize) {
    quiet(|| {
        present(out)?.extend_from_slice(bytes.read(count)?);
        Ok(())
    });
}

impl Setup {
    pub fn read(&self) -> Result<sdk::Setup> {
        let Callbacks { step, save, restore, .. } = self.callbacks;
        if self.name.read().is_empty() || step.is_none() {
            return Err(misuse("a setup needs a name and a `step` function"));
        } else if save.is_some() != restore.is_some() {
            return Err(misuse("a setup needs both save and restore, or neither"));
        }
        let mut setup = sdk::Setup::new(&self.name.read(), &self.version.read())
            .buttons(self.buttons.read().split_whitespace())
            .axes(self.axes.read().split_whitespace())
            .options(self.options.read().split_whitespace());
        for tweak in self.tweaks.read_versioned(self.tweak_count)? {
            let sdk::NamedValue { name, value } = tweak.read()?;
            setup = setup.tweak(&name, value);
        }
        for sound in self.sounds.read_versioned(self.sound_count)? {
            let Sound { name, path, bytes, byte_count, .. } = sound;
            setup = match path.given() {
                Some(_) => setup.sound_file(&name.read(), path.path()?)?,
                None => setup.sound(&name.read(), bytes.read(*byte_count)?),
            };
        }
        if self.rate.given().is_some() {
            setup = setup.rate(self.rate.read().parse().map_err(|it| misuse(format!("{it}")))?);
        }
        if let Ok(&[seed]) = self.seed.read(1) {
            setup = setup.seed(seed);
        }
        Ok(if self.fixed_step { setup.fixed_step() } else { setup })
    }
}

impl CGame {
    pub fn new(callbacks: Callbacks) -> Self {
        Self { callbacks, strings: Strings::default() }
    }

    fn call(&mut self, draw: Option<Draw>, shot: &mut Shot<'_>) {
        if let Some(draw) = draw {
            draw(self.callbacks.game, &mut ShotHandle { shot, strings: &self.strings });
        }
    }
}

impl Game for CGame {
    fn step(&mut self, step: &mut Step<'_>) {
        self.strings.tidy();
        if let Some(callback) = self.callbacks.step {
            callback(self.callbacks.game, &mut StepHandle::new(step, &self.strings));
        }
    }

    fn draw(&mut self, shot: &mut Shot<'_>) {
        self.call(self.callbacks.draw, shot);
    }

    fn flush(&mut self, shot: &mut Shot<'_>) {
        self.call(self.callbacks.flush, shot);
    }

    fn save(&self, out: &mut Vec<u8>) {
        if let Some(save) = self.callbacks.save {
            save(self.callbacks.game, out);
        }
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        let Callbacks { game, restore, .. } = self.callbacks;
        if restore.is_some_and(|restore| restore(game, saved.as_ptr(), saved.len())) {
            return Ok(());
        }
        Err("the game refused it".into())
    }

    fn hear(&mut self, sound: SoundEvent) {
        if let Some(hear) = self.callbacks.hear
            && let Some((what, cue)) = Cue::heard(sound, &self.strings)
        {
            hear(self.callbacks.game, what, &cue);
        }
    }
}
