//! Sound that a game plays through ALSA.

use super::{SAMPLES_IN_A_FRAME, WHITE, record, replay};
use crate::support::{Display, Scratch, wait_until};
use crate::video::media::peak;
use std::os::unix::net::UnixListener;

const FLASHES: [usize; 3] = [20, 31, 42];
const SCRIPT: &str = "20 tap space\n31 tap space\n42 tap space\n55 end";
/// What `alsa-game` mixes at once, which is 11 ms. Its buffer holds 171 ms.
const BLOCK: usize = 512;
/// The level of its beep, and the length of its sawtooth, which rises by one in each sample.
const BEEP: i32 = 8192;
const TOOTH: i32 = 1000;

fn assert_is_whole_and_on_time(scratch: &Scratch, way: &str) {
    let game = format!("./alsa-game {way}");
    record(scratch, SCRIPT, &game).ok();
    let film = replay(scratch, &game);
    assert!(replay(scratch, &game).sound == film.sound, "{way}");
    let levels = Vec::from_iter(film.sound.iter().map(|sample| (sample * 32768.0) as i32));
    assert_eq!(levels.len(), 55 * SAMPLES_IN_A_FRAME, "{way}");
    let gap = levels.iter().zip(0..).position(|(level, at)| level % BEEP != 1 + at % TOOTH);
    assert_eq!(gap, None, "{way}");
    let beeps = (1..levels.len()).filter(|&at| levels[at] > BEEP && levels[at - 1] < BEEP);
    let beeps = Vec::from_iter(beeps);
    assert_eq!(beeps.len(), FLASHES.len(), "{way}");
    for (beep, flash) in beeps.into_iter().zip(FLASHES) {
        let start = flash * SAMPLES_IN_A_FRAME;
        assert_eq!(film.pixel(flash, 0, 0), WHITE);
        assert!((start..=start + BLOCK).contains(&beep), "{way}: {beep} for {start}");
    }
}

#[test]
fn however_it_is_written_sound_is_whole_and_within_a_block_of_its_flash() {
    let scratch = Scratch::with_game("alsa-game");
    for way in ["blocking", "napping", "polling", "mapped", "stepping"] {
        assert_is_whole_and_on_time(&scratch, way);
    }
}

#[test]
fn the_rear_left_speaker_is_heard_on_the_left() {
    let scratch = Scratch::with_game("alsa-game");
    record(&scratch, SCRIPT, "./alsa-game surround").ok();
    scratch.sh("play a.take -o a.wav -- ./alsa-game surround").ok();
    let wav = hound::WavReader::open(scratch.path("a.wav")).unwrap();
    let samples = Vec::from_iter(wav.into_samples::<i16>().map(Result::unwrap));
    let loudest = |side| samples.iter().skip(side).step_by(2).copied().max().unwrap();
    assert!(loudest(0) > 5000 && loudest(1) == 0);
}

#[test]
fn a_drain_lasts_as_long_as_its_sound() {
    let scratch = Scratch::with_game("alsa-game");
    record(&scratch, "21 tap space\n40 end", "./alsa-game draining").ok().says("drained in 100");
    let sound = replay(&scratch, "./alsa-game draining").sound;
    let heard = Vec::from_iter((0..sound.len()).filter(|&at| sound[at] != 0.0));
    assert!(heard.into_iter().eq(21 * SAMPLES_IN_A_FRAME..27 * SAMPLES_IN_A_FRAME));
}

#[test]
fn the_game_finds_one_device_and_no_server_while_the_speaker_finds_the_server() {
    let scratch = Scratch::with_game("alsa-game");
    let server = UnixListener::bind(scratch.path("pulse")).unwrap();
    server.set_nonblocking(true).unwrap();
    let rec = "PULSE_SERVER=unix:$PWD/pulse SDL_AUDIODRIVER=pulseaudio exec rec -o a.take";

    let run = scratch.sh(&format!("{rec} --headless --frames 2 -- ./alsa-game listing"));
    run.ok().says("device default\ncard -1\nmicrophone 0\npulse 0\n");
    assert!(server.accept().is_err());

    let display = Display::start(&scratch);
    let _live = scratch.spawn(&display.on(&format!("{rec} -- ./alsa-game")));
    wait_until("the speaker calls the server", || server.accept().is_ok());
}

#[test]
fn live_sound_reaches_the_players_own_alsa_device() {
    let scratch = Scratch::with_game("alsa-game");
    // The file grows as fast as SDL can write, so it is a pipe that keeps only what is not silence.
    let file = r#"file "|tr -d '\\000' >heard""#;
    scratch.write("alsa.conf", format!("pcm.default {{ type file; slave.pcm.type null; {file} }}"));
    let display = Display::start(&scratch);
    let rec = "RETAKE_WRITABLE=heard ALSA_CONFIG_PATH=$PWD/alsa.conf SDL_AUDIODRIVER=alsa exec rec -o a.take";
    let rec = scratch.spawn(&display.on(&format!("{rec} -- ./alsa-game")));
    let heard = || scratch.path("heard").metadata().is_ok_and(|file| file.len() > 0);
    wait_until("the device has sound", heard);
    rec.press_ctrl_c();
    rec.wait().ok();
    assert!(peak(&replay(&scratch, "./alsa-game").sound) > 0.0);
}
