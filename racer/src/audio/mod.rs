//! The race's sound, as events. The listener sits in the player's car.

mod effects;
mod music;
mod synth;

use crate::maths::{lerp, ramp};
use crate::race::car::Car;
use crate::race::{Incident, Race};
use retake_sdk::{Cue, Millis, SoundChange, Step, Voice};
use std::sync::Arc;

const MUSIC: Voice = Voice(1);
const TYRES: Voice = Voice(2);
const RUSH: Voice = Voice(3);
/// The player's engine; the rivals' follow.
const FIRST_ENGINE: u32 = 4;
/// The speed at which each gear runs out, in m/s.
const GEARS: [f32; 5] = [19.0, 32.0, 45.0, 57.0, 76.0];
const SPEED_OF_SOUND: f32 = 340.0;

/// Every sound's name and file.
pub fn files() -> Vec<(&'static str, Arc<[u8]>)> {
    let effects = [
        ("racer/engine.wav", effects::engine()),
        ("racer/tyres.wav", effects::tyres()),
        ("racer/rush.wav", effects::rush()),
        ("racer/impact.wav", effects::impact()),
        ("racer/whoosh.wav", effects::whoosh()),
        ("racer/beep.wav", effects::beep()),
        ("racer/chime.wav", effects::chime()),
        ("racer/cheer.wav", effects::cheer()),
    ];
    let effects = effects.into_iter().map(|(name, samples)| (name, synth::wav(samples, 1)));
    effects.chain([("racer/music.wav", synth::wav(music::theme(), 2))]).collect()
}

/// Starts the loops, in a race's first step.
pub fn begin(step: &mut Step, race: &Race) {
    step.play(
        Cue::new("racer/music.wav").bus("music").looped(MUSIC).gain(0.5).fade_in(Millis(300)),
    );
    step.play(Cue::new("racer/tyres.wav").looped(TYRES).gain(0.0));
    step.play(Cue::new("racer/rush.wav").looped(RUSH).gain(0.0));
    for car in 0..race.cars().len() as u32 {
        // Engines that began together would sound like one.
        let engine = Cue::new("racer/engine.wav").bus("engines").offset(Millis(137 * car));
        step.play(engine.looped(Voice(FIRST_ENGINE + car)).gain(0.0).pitch(0.6));
    }
}

/// Makes the loops glide to what the race sounds like now.
pub fn follow(step: &mut Step, race: &Race, glide: Millis) {
    let mut set = |voice: Voice, gain: f32, pan: f32, pitch: f32| {
        let rounded = |value: f32, parts: f32| (value * parts).round() / parts + 0.0;
        let gain = rounded(gain, 128.0);
        let (pan, pitch) =
            if gain > 0.0 { (rounded(pan, 16.0), rounded(pitch, 128.0)) } else { (0.0, 1.0) };
        step.change(SoundChange { voice, gain, pan, pitch, glide });
    };
    let player = race.player();
    set(TYRES, 0.18 * player.skid() * player.skid() * ramp(8.0, 25.0, player.speed), 0.0, 1.0);
    match player.is_off_road() {
        true => set(RUSH, 0.5 * ramp(0.0, 25.0, player.speed), 0.0, 0.3),
        false => set(RUSH, 0.16 * ramp(20.0, 80.0, player.speed), 0.0, 1.0),
    }
    for (index, car) in race.cars().iter().enumerate() {
        let (nearness, pan, doppler) = hear(race, car);
        let revs = revs(car, race) * (1.0 + 0.023 * index as f32);
        let loudness = if index == 0 { 0.15 + 0.07 * revs } else { 0.2 * nearness };
        set(Voice(FIRST_ENGINE + index as u32), loudness, pan, revs * doppler);
    }
}

/// Fades out all that loops.
pub fn end(step: &mut Step, race: &Race, fade: Millis) {
    (MUSIC.0..FIRST_ENGINE + race.cars().len() as u32)
        .for_each(|voice| step.stop(Voice(voice), fade));
}

pub fn react(step: &mut Step, race: &Race, incident: Incident) {
    match incident {
        Incident::Light => step.play(Cue::new("racer/beep.wav").gain(0.3)),
        Incident::Go => {
            step.play(Cue::new("racer/beep.wav").gain(0.3).pitch(2.0));
            step.play(Cue::new("racer/cheer.wav").gain(0.25));
        }
        Incident::Boost => step.play(Cue::new("racer/whoosh.wav").gain(0.45)),
        Incident::Lap => step.play(Cue::new("racer/chime.wav").gain(0.4)),
        Incident::Finish => {
            step.play(Cue::new("racer/chime.wav").gain(0.4));
            step.play(Cue::new("racer/cheer.wav").gain(0.45));
        }
        Incident::Impact { car, side, speed } => {
            let (nearness, pan, _) = hear(race, &race.cars()[car]);
            let pan = if car == 0 { 0.5 * side } else { pan };
            let gain = nearness * lerp(0.2, 0.6, ramp(0.0, 20.0, speed));
            let pitch = lerp(1.25, 0.85, ramp(0.0, 20.0, speed));
            step.play(Cue::new("racer/impact.wav").gain(gain).pan(pan).pitch(pitch));
        }
    }
}

/// How loud a car is from 0 to 1, where it is from left to right, and its Doppler shift.
fn hear(race: &Race, car: &Car) -> (f32, f32, f32) {
    let player = race.player();
    let (ahead, right) =
        (race.track().gap(player.distance, car.distance), car.offset - player.offset);
    let away = (ahead * ahead + right * right).sqrt();
    let receding = ((car.speed - player.speed) * ahead / away.max(1.0)).clamp(-100.0, 100.0);
    let nearness = ramp(70.0, 30.0, away) / (1.0 + away / 9.0);
    (
        nearness,
        (1.5 * right / (away + 1.0)).clamp(-0.9, 0.9),
        SPEED_OF_SOUND / (SPEED_OF_SOUND + receding),
    )
}

/// The engine's pitch, which climbs through each gear and drops at the change.
fn revs(car: &Car, race: &Race) -> f32 {
    if race.clock <= 0.0 {
        return 0.6 + 0.28 * f32::from(race.lights());
    }
    let top = GEARS.into_iter().find(|&top| car.speed < top).unwrap_or(GEARS[GEARS.len() - 1]);
    let share = car.speed / top;
    (0.6 + 1.5 * share * share).min(3.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_jumps_no_more_at_its_seam_than_within() {
        let left_of_music = music::theme().into_iter().step_by(2).collect();
        for sound in [effects::engine(), effects::tyres(), effects::rush(), left_of_music] {
            let mut jumps: Vec<f32> =
                sound.windows(2).map(|pair| (pair[1] - pair[0]).abs()).collect();
            let common = *jumps.select_nth_unstable_by(sound.len() * 99 / 100, f32::total_cmp).1;
            assert!((sound[0] - sound[sound.len() - 1]).abs() <= common);
        }
    }
}
