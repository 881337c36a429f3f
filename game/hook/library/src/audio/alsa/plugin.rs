//! The device as libasound sees it, which is an I/O plug-in. libasound does the rest of its large
//! interface on top of these callbacks.

use super::api::{self, Area, Callbacks, IoPlug, Parameter, Pcm, SoftwareParameters};
use super::stream::Stream;
use crate::os::{Opaque, Out, Text, core, items};
use retake_events::SampleRate;
use retake_hook_core::audio::{Format, Phase, Playback, RATES};
use retake_hook_core::{Lock, thread};
use std::collections::BTreeMap;
use std::ffi::{c_int, c_long, c_uint, c_ulong, c_ushort};
use std::os::fd::AsRawFd;
use std::sync::Arc;

const VERSION: c_uint = 0x01_00_01;
/// Its time stamps are monotonic, and its position does not wrap at the end of the buffer.
const FLAGS: c_uint = 1 << 1 | 1 << 2;
/// Mapped or written, and interleaved or not.
const ACCESSES: [c_uint; 4] = [0, 1, 3, 4];
/// ALSA's number for each encoding: U8, S16, S32 and FLOAT.
const ENCODINGS: [(c_uint, u16); 4] =
    [(1, 8), (2, Format::S16), (10, Format::S32), (14, Format::F32)];
const CHANNELS: [c_uint; 5] = [1, 2, 4, 6, 8];
/// From 5.1 up, ALSA has the rear speakers before the centre and the bass, and [`Format`] after.
const SURROUND_ORDER: [usize; 8] = [0, 1, 4, 5, 2, 3, 6, 7];

static STREAMS: Lock<BTreeMap<Pcm, Arc<Stream>>> = Lock::new(BTreeMap::new());

static CALLBACKS: Callbacks = Callbacks {
    start,
    stop,
    pointer,
    transfer,
    close,
    hw_params: None,
    hw_free: None,
    sw_params,
    prepare,
    drain: None,
    pause,
    resume: None,
    poll_descriptors_count: None,
    poll_descriptors: None,
    poll_revents,
    dump: None,
    delay,
};

/// Opens a device for playback, or gives a negative error.
pub fn open(name: Text, mode: c_int) -> Result<Pcm, c_int> {
    let stream = Stream::new().map_err(|error| -error.raw_os_error().unwrap_or(libc::EIO))?;
    let plug = Box::into_raw(Box::new(IoPlug {
        version: VERSION,
        name: c"Retake".into(),
        flags: FLAGS,
        poll_fd: stream.signal.as_raw_fd(),
        poll_events: libc::POLLOUT as c_uint,
        callbacks: Some(&CALLBACKS),
        ..IoPlug::default()
    }));
    // SAFETY: the box stays until `close`, or until libasound has refused it. Each list has its length.
    let pcm = unsafe {
        let error = api::snd_pcm_ioplug_create(&*plug, name, api::PLAYBACK, mode);
        if error < 0 {
            drop(Box::from_raw(plug));
            return Err(error);
        }
        for (what, values) in [
            (Parameter::Access, &ACCESSES[..]),
            (Parameter::Format, &ENCODINGS.map(|(number, _)| number)),
            (Parameter::Channels, &CHANNELS),
        ] {
            api::snd_pcm_ioplug_set_param_list(&*plug, what, values.len() as _, values.as_ptr());
        }
        for (what, range) in [
            (Parameter::Rate, RATES),
            (Parameter::PeriodBytes, 64..=1 << 20),
            (Parameter::BufferBytes, 128..=2 << 20),
            (Parameter::Periods, 2..=1024),
        ] {
            api::snd_pcm_ioplug_set_param_minmax(&*plug, what, *range.start(), *range.end());
        }
        (*plug).pcm.get()
    };
    STREAMS.lock().insert(pcm, stream);
    // libasound tells a plug-in only of a change.
    api::snd_pcm_nonblock(pcm, mode & api::NONBLOCK);
    Ok(pcm)
}

/// The stream behind a device, if that is the hook's.
pub fn stream_of(pcm: Pcm) -> Option<Arc<Stream>> {
    STREAMS.lock().get(&pcm).cloned()
}

/// A plug-in's stream, once it has caught up with what libasound does without a callback.
fn stream(plug: &IoPlug) -> Arc<Stream> {
    let stream = stream_of(plug.pcm.get()).expect("a plug-in has its stream until it is closed");
    stream.with(|state| {
        state.writes.nonblocking = plug.nonblock.get() != 0;
        if let Some(playback) = &mut state.playback {
            playback.seek(plug.appl_ptr.get());
            if plug.state.get() == api::DRAINING {
                playback.phase = Phase::Draining;
            }
        }
    });
    stream
}

extern "C" fn sw_params(plug: &IoPlug, parameters: SoftwareParameters) -> c_int {
    let mut least = 0;
    api::snd_pcm_sw_params_get_avail_min(parameters, (&mut least).into());
    stream(plug).with(|state| state.least_room = least.max(1));
    0
}

extern "C" fn prepare(plug: &IoPlug) -> c_int {
    let rate = SampleRate(plug.rate.get());
    let playback = Playback::new(core().settings.rate, rate, plug.buffer_size.get());
    stream(plug).with(|state| {
        state.playback = Some(playback);
        state.writes.unanswered.clear();
    });
    0
}

extern "C" fn start(plug: &IoPlug) -> c_int {
    stream(plug).start(SampleRate(plug.rate.get()));
    0
}

extern "C" fn stop(plug: &IoPlug) -> c_int {
    stream(plug).with_playback(Playback::stop);
    0
}

extern "C" fn pause(plug: &IoPlug, paused: c_int) -> c_int {
    let phase = if paused != 0 { Phase::Paused } else { Phase::Running };
    stream(plug).with_playback(|playback| playback.phase = phase);
    0
}

extern "C" fn pointer(plug: &IoPlug) -> c_long {
    // The game may be spinning until there is room.
    core().idle();
    stream(plug).with(|state| state.position()) as c_long
}

extern "C" fn delay(plug: &IoPlug, instants: Out<c_long>) -> c_int {
    core().idle();
    instants.set(stream(plug).with_playback(|playback| playback.delay()).unwrap_or(0) as c_long);
    0
}

extern "C" fn poll_revents(plug: &IoPlug, _: Opaque, _: c_uint, events: Out<c_ushort>) -> c_int {
    let is_ready = stream(plug).with(|state| {
        // Whoever is woken must find the room that it waited for.
        state.position();
        state.is_ready()
    });
    events.set(if is_ready { libc::POLLOUT as c_ushort } else { 0 });
    0
}

/// # Safety
/// There is an area for each channel, which has `count` instants after `offset`.
unsafe extern "C" fn transfer(
    plug: &IoPlug,
    areas: *const Area,
    offset: c_ulong,
    count: c_ulong,
) -> c_long {
    let Some(&(_, encoding)) = ENCODINGS.iter().find(|it| it.0 == plug.format.get()) else {
        return (-libc::EINVAL).into();
    };
    let format = Format { encoding, channels: plug.channels.get() as usize };
    let mut bytes = Vec::with_capacity(count as usize * format.bytes());
    // SAFETY: the caller's promise.
    unsafe {
        let areas = items(areas, format.channels);
        for instant in offset as usize..(offset + count) as usize {
            for (channel, &surround) in SURROUND_ORDER[..format.channels].iter().enumerate() {
                let area = &areas[if format.channels >= 6 { surround } else { channel }];
                let bit = area.first as usize + instant * area.step as usize;
                bytes.extend(items(area.start.add(bit / 8), format.bytes() / format.channels));
            }
        }
    }
    let (samples, now) = (format.to_channels(&bytes, 2), core().clock.now());
    stream(plug).with_playback(|playback| playback.write(&samples, now, thread::is_main()));
    core().note_progress();
    count as c_long
}

/// # Safety
/// It is the box of [`open`], which libasound has done with.
unsafe extern "C" fn close(plug: *mut IoPlug) -> c_int {
    // SAFETY: the caller's promise.
    let pcm = unsafe { Box::from_raw(plug) }.pcm.get();
    let stream = STREAMS.lock().remove(&pcm);
    stream.inspect(|stream| stream.close());
    0
}
