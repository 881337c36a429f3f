//! Every sound but the music. All are mono.

use super::synth::{Filter, Oscillator, RATE, decay, hertz, one_shot, saturate, seamless};
use crate::maths::Rng;

/// Eight uneven cylinders, firing 100 times a second into a pipe that rings at three pitches.
pub fn engine() -> Vec<f32> {
    const FIRING: usize = RATE as usize / 100;
    const CYLINDERS: [f32; 8] = [1.0, 0.62, 0.9, 0.7, 1.0, 0.55, 0.8, 0.74];
    let (mut rng, mut sample, mut force) = (Rng::new(10), 0, 1.0);
    let [mut boom, mut growl, mut rasp, mut muffler] = [Filter::default(); 4];
    seamless(0.96, |_| {
        if sample % FIRING == 0 {
            force = CYLINDERS[sample / FIRING % 8] * rng.between(0.9, 1.1);
        }
        let bang =
            force * decay((sample % FIRING) as f32 / RATE, 0.0011) * (1.0 + 0.5 * rng.signed());
        sample += 1;
        let pipe = 1.1 * boom.band(bang, 120.0, 0.9)
            + 1.3 * growl.band(bang, 370.0, 0.45)
            + 0.8 * rasp.band(bang, 1050.0, 0.6);
        muffler.low(saturate(3.0 * pipe), 2600.0)
    })
}

pub fn tyres() -> Vec<f32> {
    let (mut rng, mut wobble) = (Rng::new(11), Oscillator::default());
    let [mut low, mut high] = [Filter::default(); 2];
    seamless(1.0, |_| {
        let (noise, pitch) = (rng.signed(), 1.0 + 0.025 * wobble.sine(11.0));
        low.band(noise, 930.0 * pitch, 0.03) + 0.6 * high.band(noise, 1480.0 * pitch, 0.035)
    })
}

/// Wind at speed and, pitched down, the rumble of the verge.
pub fn rush() -> Vec<f32> {
    let (mut rng, mut filter) = (Rng::new(12), Filter::default());
    seamless(1.5, |_| filter.band(rng.signed(), 700.0, 1.3))
}

/// A thud, a crunch and a ring of sheet metal.
pub fn impact() -> Vec<f32> {
    let (mut rng, mut thud) = (Rng::new(13), Oscillator::default());
    let [mut crunch, mut panel, mut rim] = [Filter::default(); 3];
    one_shot(0.5, |time| {
        let noise = rng.signed() * decay(time, 0.06);
        let metal = panel.band(noise, 610.0, 0.03) + rim.band(noise, 1730.0, 0.02);
        let body = thud.sine(48.0 + 110.0 * decay(time, 0.03)) * decay(time, 0.08);
        saturate(1.6 * body + 2.2 * crunch.low(noise, 3000.0) + 7.0 * metal)
    })
}

/// Air that swells and rises, for the boost and for the camera's sweep.
pub fn whoosh() -> Vec<f32> {
    let (mut rng, mut filter) = (Rng::new(14), Filter::default());
    one_shot(1.1, |time| {
        let swell = (time / 0.12).min(1.0) * (1.0 - time / 1.1);
        filter.band(rng.signed(), 350.0 + 2400.0 * time, 0.5) * swell
    })
}

pub fn beep() -> Vec<f32> {
    let [mut tone, mut edge] = [Oscillator::default(); 2];
    one_shot(0.3, |_| tone.sine(hertz(69)) + 0.25 * edge.sine(3.0 * hertz(69)))
}

/// A rising chord of bells, for a lap and for the finish.
pub fn chime() -> Vec<f32> {
    let mut bells = [(76, 0.0), (81, 0.08), (84, 0.16), (88, 0.24)]
        .map(|(note, begins)| (Oscillator::default(), hertz(note), begins));
    one_shot(1.1, |time| {
        let ringing = bells.iter_mut().filter(|(_, _, begins)| time >= *begins);
        ringing.map(|(bell, pitch, begins)| bell.sine(*pitch) * decay(time - *begins, 0.16)).sum()
    })
}

/// A crowd's roar.
pub fn cheer() -> Vec<f32> {
    let mut rng = Rng::new(15);
    let [mut low, mut high] = [Filter::default(); 2];
    one_shot(3.0, |time| {
        let (noise, swell) = (rng.signed(), (time / 0.4).min(1.0) * (1.0 - time / 3.0));
        let voices =
            low.band(noise, 650.0 + 250.0 * swell, 0.35) + 0.5 * high.band(noise, 1500.0, 0.3);
        voices * swell
    })
}
