//! The game's sound devices.

use crate::fake::{FRAME, Game, settings};
use retake_events::SampleRate;
use retake_hook_core::audio::DeviceId;
use retake_wire::Report;

#[test]
fn each_frame_has_its_own_samples_from_the_devices_that_may_play() {
    let game = Game::start(settings(), &[]);
    let (audio, id) = (&game.core.audio, |number| DeviceId { library: "fake", number });
    // Two and a half samples a frame.
    audio.open(id(1), SampleRate(125), |out| out.fill(0.5));
    audio.open(id(2), SampleRate(250), |out| out.fill(0.25));
    game.core.sleep(FRAME);
    audio.set_paused(id(1), true);
    game.core.sleep(FRAME);
    audio.change_locks(id(2), 1);
    game.core.sleep(FRAME);

    let heard = game.reports().into_iter().filter_map(|report| match report {
        Report::UncheckedSamples(SampleRate(125), samples) => Some(samples),
        _ => None,
    });
    assert_eq!(heard.collect::<Vec<_>>(), [vec![0.75; 6], vec![0.25; 4], vec![0.0; 6]]);
    let hashes = game.reports().into_iter().filter(|it| matches!(it, Report::Heard(_)));
    assert!(matches!(&Vec::from_iter(hashes)[..], [first, second] if first != second));
}
