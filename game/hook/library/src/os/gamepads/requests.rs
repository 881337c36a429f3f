//! What a game asks of a pad's file by `ioctl`, as in `linux/input.h` and `linux/joystick.h`.

use super::model::{self, AXES, BUTTONS, EV_KEY, ID, NAME};
use super::node::Kind;
use super::reader::Reader;
use crate::os::{fail, items, next};
use bytemuck::{Pod, cast_slice};
use libc::{EFAULT, EINVAL, ENODEV, ENOENT, ENOSYS};
use retake_hook_core::input::pads::Pad;
use std::ffi::{c_int, c_ulong};

const EVDEV: u8 = b'E';
const JOYSTICK: u8 = b'j';

/// What goes into the caller's room.
enum Answer {
    /// The call gives 0.
    Fixed(Vec<u8>),
    /// The call gives how much of it there was room for.
    Counted(Vec<u8>),
}

fn fixed<T: Pod>(values: &[T]) -> Result<Answer, c_int> {
    Ok(Answer::Fixed(cast_slice(values).into()))
}

fn counted<T: Pod>(values: &[T]) -> Result<Answer, c_int> {
    Ok(Answer::Counted(cast_slice(values).into()))
}

fn text(text: &str) -> Result<Answer, c_int> {
    counted(&[text.as_bytes(), &[0]].concat())
}

fn evdev(number: u8, reader: &Reader, pad: &Pad) -> Result<Answer, c_int> {
    const EV_FF: u16 = 0x15;
    match number {
        // EVIOCGVERSION, EVIOCGID, EVIOCGNAME, EVIOCGPHYS and EVIOCGUNIQ.
        0x01 => fixed(&[0x01_00_01]),
        0x02 => fixed(&ID),
        0x06 => text(NAME),
        0x07 => text(&reader.node.place()),
        0x08 => Err(ENOENT),
        // EVIOCGKEY.
        0x18 => counted(&model::held(pad)),
        // It has no properties, lights, sounds or switches.
        0x09 | 0x19..=0x1b => counted(&[0u64]),
        // EVIOCGBIT.
        0x20..0x40 => match u16::from(number - 0x20) {
            EV_KEY => counted(&model::capabilities(EV_KEY)),
            EV_FF => counted(&[0u64; 2]),
            kind => counted(&model::capabilities(kind)[..1]),
        },
        // EVIOCGABS.
        0x40..0x80 => {
            let axis = AXES.iter().find(|axis| axis.0 == u16::from(number - 0x40));
            let (value, range) = axis.map(|it| (it.1.value(pad), it.1.range())).unwrap_or_default();
            fixed(&[value, range[0], range[1], 0, 0, 0])
        }
        // It neither repeats nor rumbles.
        0x03 | 0x80 | 0x81 => Err(ENOSYS),
        0x84 => fixed(&[0]),
        // EVIOCGRAB and EVIOCSCLOCKID.
        0x90 | 0xa0 => fixed::<u8>(&[]),
        _ => Err(EINVAL),
    }
}

fn joystick(number: u8, room: usize) -> Result<Answer, c_int> {
    let padded = |mut bytes: Vec<u8>| {
        bytes.resize(room, 0);
        counted(&bytes)
    };
    match number {
        // JSIOCGVERSION, JSIOCGAXES, JSIOCGBUTTONS and JSIOCGNAME.
        0x01 => fixed(&[0x02_01_00]),
        0x11 => fixed(&[AXES.len() as u8]),
        0x12 => fixed(&[BUTTONS.len() as u8]),
        0x13 => text(NAME),
        // JSIOCSCORR, which changes nothing here, and JSIOCGCORR.
        0x21 => fixed::<u8>(&[]),
        0x22 => fixed(&vec![0u8; room]),
        // JSIOCGAXMAP and JSIOCGBTNMAP.
        0x32 => padded(AXES.map(|axis| axis.0 as u8).into()),
        0x34 => padded(cast_slice(&BUTTONS.map(|button| button.0)).into()),
        _ => Err(EINVAL),
    }
}

/// Answers a request, if it is for one of the hook's pads.
///
/// # Safety
/// The argument is what the request says.
pub unsafe fn answer(file: c_int, request: c_ulong, argument: *mut u8) -> Option<c_int> {
    let (family, number) = ((request >> 8) as u8, request as u8);
    let room = (request >> 16) as usize & 0x3fff;
    if ![EVDEV, JOYSTICK].contains(&family) {
        return None;
    }
    let answer = super::with_reader(file, |reader, pad| {
        let pad = pad.ok_or(ENODEV)?;
        if (family, number) == (EVDEV, 0xa0) {
            // SAFETY: the caller's promise, and this request has a clock's number.
            let clock = unsafe { items(argument, size_of::<c_int>()) };
            reader.is_monotonic = clock != libc::CLOCK_REALTIME.to_ne_bytes();
        }
        match (reader.node.kind, family) {
            (Kind::Event, EVDEV) => evdev(number, reader, pad),
            (Kind::Joystick, JOYSTICK) => joystick(number, room),
            _ => Err(EINVAL),
        }
    })?;
    let (bytes, is_counted) = match answer {
        Ok(Answer::Fixed(bytes)) => (bytes, false),
        Ok(Answer::Counted(bytes)) => (bytes, true),
        Err(error) => return Some(fail(error)),
    };
    let length = bytes.len().min(room);
    if length > 0 {
        if argument.is_null() {
            return Some(fail(EFAULT));
        }
        // SAFETY: the caller's promise, and this is no more than the request has room for.
        unsafe { argument.copy_from(bytes.as_ptr(), length) };
    }
    Some(if is_counted { length as c_int } else { 0 })
}

stand_ins! {
    #[unsafe(no_mangle)] real = next;

    fn ioctl(file: c_int, request: c_ulong, argument: *mut u8) -> c_int {
        // SAFETY: these are the call's own arguments.
        unsafe { answer(file, request, argument) }.unwrap_or_else(real)
    }
}
