//! A game that uses all of the SDK.

use crate::*;
use retake_wire::Codec;

pub const HUM: Voice = Voice(1);

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct State {
    pub steps: u32,
    pub jumps: u32,
    pub x: f32,
    pub luck: u32,
}

#[derive(Default)]
pub struct Walker {
    pub state: State,
    /// How many steps this object has run, which no snapshot puts back.
    pub work: u32,
    pub blend: f32,
    pub heard: Vec<SoundEvent>,
    /// Runs at the end of each step.
    pub extra: Option<fn(&mut State, &mut Step<'_>)>,
}

pub fn setup() -> Setup {
    // Any file will do, since nothing decodes it; a sound in memory would go to the user's cache.
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/Cargo.toml");
    Setup::new("walker", "1")
        .rate(super::rate())
        .seed(7)
        .buttons(["jump", "duck"])
        .axes(["walk"])
        .options(["paint"])
        .tweak("speed", 10.0_f32)
        .sound_file("hum.wav", file)
        .and_then(|setup| setup.sound_file("jump.wav", file))
        .unwrap()
}

impl Game for Walker {
    fn step(&mut self, step: &mut Step<'_>) {
        let state = &mut self.state;
        if state.steps == 0 {
            step.play(Cue::new("hum.wav").bus("music").looped(HUM));
        }
        if step.pressed("jump") {
            state.jumps += 1;
            step.play("jump.wav");
            step.marker("jump");
        }
        state.steps += 1;
        state.x += step.axis("walk") * step.tweak::<f32>("speed") * step.dt();
        state.luck ^= step.random().bits();
        self.work += 1;
        self.extra.iter().for_each(|extra| extra(state, step));

        step.state("x", state.x);
        step.state("jumps", state.jumps);
        step.state("luck", state.luck);
        step.log("x", state.x);
        step.statistic("jumps", state.jumps);
        step.statistic("course", "flat");
    }

    /// Every pixel has the steps, the blend in hundredths, and the option.
    fn draw(&mut self, shot: &mut Shot<'_>) {
        self.blend = shot.blend();
        if shot.is_wanted() {
            let paint = shot.option("paint").map_or(0, |paint| paint.parse().unwrap());
            let pixel = [self.state.steps as u8, (self.blend * 100.0) as u8, paint];
            let size = shot.size().unwrap_or(Size::new(1, 1));
            shot.submit(Picture::new(&pixel.repeat(size.pixels()), size, Channels::Rgb));
            shot.profile(Cost::new("flat", self.state.x, 1.0, 2.0));
        }
    }

    fn save(&self, out: &mut Vec<u8>) {
        let State { steps, jumps, x, luck } = self.state;
        [steps, jumps, x.to_bits(), luck].iter().for_each(|word| word.put(out));
    }

    fn restore(&mut self, mut saved: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
        let mut word = || u32::get(&mut saved).ok_or("it is too short");
        self.state =
            State { steps: word()?, jumps: word()?, x: f32::from_bits(word()?), luck: word()? };
        Ok(())
    }

    fn hear(&mut self, sound: SoundEvent) {
        self.heard.push(sound);
    }
}
