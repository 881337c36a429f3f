//! The order of each struct's fields and the tag of each variant. These never change.

use super::Codec;
use crate::Way;
use crate::desktop::*;
use crate::messages::*;
use retake_events::*;

macro_rules! structs {
    ($($name:ident { $($field:tt),* })*) => {$(
        impl Codec for $name {
            fn put(&self, out: &mut Vec<u8>) {
                $(self.$field.put(out);)*
            }

            fn get(bytes: &mut &[u8]) -> Option<Self> {
                Some(Self { $($field: Codec::get(bytes)?),* })
            }
        }
    )*};
}

macro_rules! enums {
    ($($name:ident { $($tag:literal $variant:ident $(($($field:ident),*))?),* })*) => {$(
        impl Codec for $name {
            fn put(&self, out: &mut Vec<u8>) {
                match self {
                    $(Self::$variant $(($($field),*))? => {
                        out.push($tag);
                        $($($field.put(out);)*)?
                    })*
                    // What never crosses the wire gets a tag that every reader refuses.
                    #[allow(unreachable_patterns)]
                    _ => out.push(u8::MAX),
                }
            }

            fn get(bytes: &mut &[u8]) -> Option<Self> {
                match u8::get(bytes)? {
                    $($tag => {
                        $($(let $field = Codec::get(bytes)?;)*)?
                        Some(Self::$variant $(($($field),*))?)
                    })*
                    _ => None,
                }
            }
        }
    )*};
}

structs! {
    Action { verb, arguments }
    Axis { name, value }
    Button { name, down }
    ContentHash { 0 }
    CursorImage { size, x, y, pixels }
    Frame { 0 }
    Hello { protocol, integration, name, version, executable, buttons, axes, tweaks, options, snapshots }
    HookRules { behaviour, free_presents, creep_after_reads, creep_micros, epoch_seconds, display }
    Key { scancode, down, types, keycode }
    Layout { size, stride, channels, bottom_up }
    Locale { language, translations, zone, utc_offset }
    Marker { name }
    Millis { 0 }
    MouseButton { button, down }
    MouseMove { x, y, dx, dy }
    NamedValue { name, value }
    Notice { kind, text }
    Pad { pad, connected }
    PadAxis { pad, axis, value }
    PadButton { pad, button, down }
    ProfileRow { track, scenario, distance, percent, cpu_ms, gpu_ms, yardstick }
    SampleRate { 0 }
    Settings { rate, seed, live, recording, rules, first_draw, size, options, profile }
    Size { width, height }
    Snapshot { bytes }
    SoundChange { voice, gain, pan, pitch, glide }
    SoundStart { name, hash, bus, voice, gain, pan, pitch, plays, offset, fade_in }
    SoundStop { voice, fade_out }
    Text { text }
    Thumbnail { cells }
    Voice { 0 }
    Wheel { dx, dy }
}

enums! {
    Channels { 0 Rgba, 1 Bgra }
    FromDesktop { 0 Ready, 1 Event(event), 2 Release, 3 Notice(text), 4 Refresh(hertz) }
    Integration { 0 Hook, 1 Sdk }
    Event {
        0 Start(snapshot), 1 Snapshot(snapshot), 2 Key(key), 3 Text(text), 4 MouseMove(motion),
        5 MouseButton(button), 6 Wheel(turn), 7 Pad(pad), 8 PadButton(button), 9 PadAxis(axis),
        10 Window(change), 11 Button(button), 12 Axis(axis), 13 Tweak(value), 14 Action(action),
        15 SoundStart(start), 16 SoundChange(change), 17 SoundStop(stop), 18 Marker(marker),
        19 Value(value), 20 State(value), 21 Thumbnail(thumbnail)
    }
    NoticeKind { 0 Other, 1 Threads, 2 Network, 3 Graphics, 4 LikelyCause, 5 WayIn, 6 Undrawn }
    Order {
        0 Restore(frame, snapshot), 1 Save, 2 Input(event), 3 Draw(blend), 4 Step, 5 Stop, 6 Release,
        7 NextDraw(frame), 8 NoSamples, 20 Tweaks(json)
    }
    Report {
        0 Hello(hello), 1 Event(event), 2 Begin, 3 End, 4 Drawn(hash), 5 Samples(rate, samples),
        6 Picture(layout), 7 SamePicture, 8 Statistic(value), 9 SoundFile(hash, file),
        10 Profile(row), 11 Slipped(micros), 12 Notice(notice), 13 UncheckedSamples(rate, samples),
        14 Heard(hash), 15 Missed(frame), 16 Ways(ways), 20 Lines(bytes)
    }
    ToDesktop {
        0 Title(title), 1 Size(size, resizable), 2 Picture(layout), 3 Samples(rate, samples),
        4 Cursor(image), 5 Capture(captured)
    }
    Value { 0 Bool(flag), 1 Int(number), 2 F32(number), 3 F64(number), 4 Text(text) }
    Way { 0 Window, 1 Dpi, 2 OpenGl }
    Window { 0 Focus(has), 1 Hover(has), 2 Resize(size), 3 Close }
}
