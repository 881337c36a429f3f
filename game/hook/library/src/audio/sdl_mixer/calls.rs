//! The stand-ins for SDL_mixer.

use super::api::{self, Chunk, PostMix, library};
use super::channels::{FULL, Place, STATE, Slot, begin, frame_length};
use super::{files, omissions};
use crate::os::{Opaque, Text, active, core, modules};
use crate::sdl::{Stream, api2};
use retake_events::Millis;
use retake_hook_core::audio::Track;
use retake_wire::NoticeKind;
use std::ffi::{OsStr, c_int};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;
use std::time::Duration;

fn millis(length: c_int) -> Millis {
    Millis(length.max(0) as u32)
}

/// A channel's fade needs no argument here: it shows in the channel's volume.
fn play_chunk(chunk: Option<&Chunk>, repeats: c_int, real: impl FnOnce() -> c_int) -> c_int {
    STATE.lock().end_silent();
    let channel = real();
    if let Some(file) = chunk.filter(|_| channel >= 0 && active().is_some()).and_then(files::effect)
    {
        begin(
            Slot::Channel(channel),
            file,
            repeats.saturating_add(1).max(0) as u32,
            Millis(0),
            Millis(0),
        );
    }
    channel
}

fn play_music(music: Opaque, plays: c_int, fade_in: c_int, seconds: f64, result: c_int) -> c_int {
    if result < 0 || active().is_none() {
        return result;
    }
    let plays = if plays < 0 { 0 } else { plays.max(1) as u32 };
    match files::music(music) {
        Some(file) => {
            if file.has_hidden_loop {
                omissions::note("the loop points of a WAV");
            }
            begin(Slot::Music, file, plays, Millis((seconds * 1000.0) as u32), millis(fade_in));
            if follows() {
                STATE.lock().follow(track(music, plays, seconds));
            }
        }
        None => {
            STATE.lock().end(Slot::Music, Millis(0));
            note_synthesised_music();
        }
    }
    result
}

fn follows() -> bool {
    active().is_some_and(|core| core.rules.follows_mixer)
}

fn time(seconds: f64) -> Option<Duration> {
    Duration::try_from_secs_f64(seconds).ok()
}

/// Of music that has just begun to play.
fn track(music: Opaque, plays: u32, seconds: f64) -> Track {
    let questions =
        [api::Mix_MusicDuration, api::Mix_GetMusicLoopStartTime, api::Mix_GetMusicLoopEndTime];
    // SAFETY: the music is playing.
    let ask = |question: unsafe fn(Opaque) -> f64| time(unsafe { question(music) });
    let [length, start, end] =
        if api::Mix_MusicDuration::exists() { questions.map(ask) } else { [None; 3] };
    let looped = start.zip(end).map(|(start, end)| start..end);
    let track = Track::new(
        decoded().or(time(seconds)).unwrap_or_default(),
        plays,
        length,
        looped,
        frame_length(),
    );
    if track.has_loop() {
        omissions::note("the exact joins of the music's loop");
    }
    track
}

/// Where the decoder of the music is. It need not go where it is told: in a WAV it goes to a whole
/// second.
fn decoded() -> Option<Duration> {
    // SAFETY: null means the music that is playing.
    let ask = || time(unsafe { api::Mix_GetMusicPosition(Opaque::NULL) });
    (api::Mix_GetMusicPosition::exists() && api::Mix_PlayingMusic() != 0).then(ask)?
}

/// `real` gives 0 if it has moved the music.
fn seek(seconds: f64, real: impl FnOnce() -> c_int) -> c_int {
    if !follows() {
        return real();
    }
    let (before, result) = (decoded(), real());
    if result == 0 {
        STATE.lock().seek(decoded().or(time(seconds)).unwrap_or_default(), before);
    }
    result
}

fn note_synthesised_music() {
    omissions::note(omissions::SYNTHESISED);
    if active().is_some() && core().settings.recording {
        core().outbox.notice(
            NoticeKind::Other,
            "the game synthesises its music, or has it as MIDI or a tracker module, so `mix` will \
             leave the music out. The game's own sound, which `play` gives, still has it",
        );
    }
}

fn place(channel: c_int, change: impl FnOnce(&mut Place)) {
    let mut state = STATE.lock();
    state.end_silent();
    change(state.places.entry(Slot::Channel(channel)).or_insert(Place::CENTRE));
}

/// The rest of an SDL2 stream, which is left where it was.
fn read_stream(stream: Stream) -> Vec<u8> {
    const FROM_START: c_int = 0;
    if stream.is_null()
        || active().is_none()
        || !modules::any(|it| it.is_named(&["libSDL2_mixer"]))
        || !api2::SDL_RWtell::exists()
    {
        return Vec::new();
    }
    let start = api2::SDL_RWtell(stream);
    let mut bytes = vec![0; (api2::SDL_RWsize(stream) - start).clamp(0, 1 << 30) as usize];
    // SAFETY: there is room for that many bytes.
    let read = unsafe { api2::SDL_RWread(stream, bytes.as_mut_ptr(), 1, bytes.len()) };
    api2::SDL_RWseek(stream, start, FROM_START);
    bytes.truncate(read);
    bytes
}

fn load_music(stream: Stream, real: impl FnOnce() -> Opaque) -> Opaque {
    let (bytes, music) = (read_stream(stream), real());
    files::load_music(music, None, bytes);
    music
}

stand_ins! {
    #[unsafe(no_mangle)] real = library;

    fn Mix_PlayChannel(channel: c_int, chunk: Option<&Chunk>, repeats: c_int) -> c_int {
        play_chunk(chunk, repeats, real)
    }

    fn Mix_PlayChannelTimed | Mix_FadeInChannel(
        channel: c_int, chunk: Option<&Chunk>, repeats: c_int, millis: c_int
    ) -> c_int {
        play_chunk(chunk, repeats, real)
    }

    fn Mix_FadeInChannelTimed(
        channel: c_int, chunk: Option<&Chunk>, repeats: c_int, fade_in: c_int, limit: c_int
    ) -> c_int {
        play_chunk(chunk, repeats, real)
    }

    fn Mix_SetPanning(channel: c_int, left: u8, right: u8) -> c_int {
        let sides = (f32::from(left) / 255.0, f32::from(right) / 255.0);
        place(channel, |it| (it.left, it.right) = sides);
        real()
    }

    fn Mix_SetDistance(channel: c_int, distance: u8) -> c_int {
        place(channel, |it| it.nearness = 1.0 - f32::from(distance) / 255.0);
        real()
    }

    fn Mix_SetPosition(channel: c_int, degrees: i16, distance: u8) -> c_int {
        // The far ear fades out as the sound swings from ahead or behind to one side.
        let degrees = f32::from(degrees.rem_euclid(360));
        let far = (degrees % 180.0 - 90.0).abs() / 90.0;
        let (left, right) = if degrees < 180.0 { (far, 1.0) } else { (1.0, far) };
        let nearness = 1.0 - f32::from(distance) / 255.0;
        place(channel, |it| *it = Place { left, right, nearness });
        real()
    }

    fn Mix_MasterVolume(volume: c_int) -> c_int {
        if volume >= 0 {
            STATE.lock().master = (volume as f32 / FULL).min(1.0);
        }
        real()
    }

    fn Mix_LoadMUS(path: Text) -> Opaque {
        let (music, path) = (real(), Path::new(OsStr::from_bytes(path.bytes())));
        if !music.is_null() && active().is_some() {
            let bytes = std::fs::read(path).unwrap_or_default();
            files::load_music(music, path.file_name().and_then(OsStr::to_str), bytes);
        }
        music
    }

    fn Mix_LoadMUS_RW(stream: Stream, closes: c_int) -> Opaque {
        load_music(stream, real)
    }

    fn Mix_LoadMUSType_RW(stream: Stream, kind: c_int, closes: c_int) -> Opaque {
        load_music(stream, real)
    }

    fn Mix_PlayMusic(music: Opaque, plays: c_int) -> c_int {
        play_music(music, plays, 0, 0.0, real())
    }

    fn Mix_FadeInMusic(music: Opaque, plays: c_int, fade_in: c_int) -> c_int {
        play_music(music, plays, fade_in, 0.0, real())
    }

    fn Mix_FadeInMusicPos(music: Opaque, plays: c_int, fade_in: c_int, seconds: f64) -> c_int {
        play_music(music, plays, fade_in, seconds, real())
    }

    fn Mix_FadeOutMusic(length: c_int) -> c_int {
        STATE.lock().end(Slot::Music, millis(length));
        real()
    }

    fn Mix_HookMusic(synthesiser: Opaque, data: Opaque) {
        if !synthesiser.is_null() {
            note_synthesised_music();
        }
        STATE.lock().is_hooked = !synthesiser.is_null();
        real();
    }

    fn Mix_SetMusicPosition(seconds: f64) -> c_int {
        seek(seconds, real)
    }

    fn Mix_RewindMusic() {
        seek(0.0, || {
            real();
            0
        });
    }

    fn Mix_RegisterEffect(channel: c_int, effect: Opaque, done: Opaque, data: Opaque) -> c_int {
        omissions::note("the game's own effects");
        real()
    }

    fn Mix_SetReverseStereo(channel: c_int, is_reversed: c_int) -> c_int {
        if is_reversed != 0 {
            omissions::note("a swap of left and right");
        }
        real()
    }

    fn Mix_UnregisterAllEffects(channel: c_int) -> c_int {
        if follows() {
            place(channel, |it| *it = Place::CENTRE);
        }
        real()
    }

    fn Mix_SetPostMix(callback: Option<PostMix>, data: Opaque) {
        match callback.filter(|_| follows()) {
            Some(callback) => omissions::watch_post_mix(callback, data),
            None => real(),
        }
    }

    fn Mix_OpenAudio(rate: u32, encoding: u16, channels: c_int, block: u16) -> c_int {
        STATE.lock().buffer = Duration::from_secs(block.into()) / rate.max(1);
        real()
    }

    fn Mix_OpenAudioDevice(
        rate: u32, encoding: u16, channels: c_int, block: u16, device: Text, changes: c_int
    ) -> c_int {
        STATE.lock().buffer = Duration::from_secs(block.into()) / rate.max(1);
        real()
    }

    fn Mix_CloseAudio() {
        real();
        STATE.lock().end_all();
    }
}
