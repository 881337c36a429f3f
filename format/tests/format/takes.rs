//! Arbitrary takes, and takes in memory.

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::strategy::Union;
use proptest::test_runner::RngSeed;
use retake_format::*;

pub type Events = Vec<(Frame, Event)>;

pub fn config(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(1);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

fn name() -> impl Strategy<Value = Name> + Clone {
    let long = "é".repeat(200);
    let names = ["a", "b", "two words", "#", "\"", "", "1.5", "ジャンプ\n", &long].map(Name::from);
    prop::sample::select(names.to_vec())
}

fn named() -> impl Strategy<Value = NamedValue> {
    let value = prop_oneof![
        any::<bool>().prop_map(Value::Bool),
        any::<i64>().prop_map(Value::Int),
        (prop::num::f32::NORMAL | prop::num::f32::INFINITE).prop_map(Value::F32),
        any::<f64>().prop_map(Value::F64),
        name().prop_map(Value::Text),
    ];
    (name(), value).prop_map(|(name, value)| NamedValue { name, value })
}

/// What a hooked game is given. Few keys, so that releases often meet their presses.
pub fn device_input() -> BoxedStrategy<Event> {
    let scancode = prop::sample::select(vec![4, 50, 82, 135, 224]);
    let keycode = prop_oneof![4 => Just(0), 1 => any::<u32>()];
    let window = [Window::Focus(true), Window::Focus(false), Window::Hover(true), Window::Close];
    let window = [&window[..], &[Window::Hover(false), Window::Resize(Size::new(641, 361))]];
    prop_oneof![
        12 => (scancode, any::<(bool, bool)>(), keycode).prop_map(|(scancode, (down, types), keycode)| {
            Event::Key(Key { scancode, down, types: types && down, keycode })
        }),
        1 => name().prop_map(|text| Event::Text(Text { text })),
        1 => any::<[i32; 4]>().prop_map(|[x, y, dx, dy]| Event::MouseMove(MouseMove { x, y, dx, dy })),
        2 => (5..7u8, any::<bool>()).prop_map(|(button, down)| Event::MouseButton(MouseButton { button, down })),
        1 => (0..2, any::<i32>()).prop_map(|(dx, dy)| Event::Wheel(Wheel { dx, dy })),
        1 => (0..2u8, any::<bool>()).prop_map(|(pad, connected)| Event::Pad(Pad { pad, connected })),
        2 => (0..2u8, any::<bool>()).prop_map(|(pad, down)| Event::PadButton(PadButton { pad, button: 11, down })),
        1 => (0..8u8, any::<i16>()).prop_map(|(axis, value)| Event::PadAxis(PadAxis { pad: 0, axis, value })),
        1 => prop::sample::select(window.concat()).prop_map(Event::Window),
    ]
    .boxed()
}

/// What an SDK game is given, tweaks apart.
pub fn named_input() -> BoxedStrategy<Event> {
    prop_oneof![
        6 => (name(), any::<bool>()).prop_map(|(name, down)| Event::Button(Button { name, down })),
        2 => (name(), -Axis::FULL..=Axis::FULL).prop_map(|(name, value)| Event::Axis(Axis { name, value })),
        1 => (name(), vec(named(), 0..3)).prop_map(|(verb, arguments)| Event::Action(Action { verb, arguments })),
        1 => vec(any::<u8>(), 0..100).prop_map(|bytes| Event::Start(Snapshot { bytes })),
    ]
    .boxed()
}

fn other_event() -> BoxedStrategy<Event> {
    let bytes = || vec(any::<u8>(), 0..100);
    let sound = || (0..3u32, any::<[f32; 3]>(), any::<u32>());
    let aspect = prop::sample::select(vec![Aspect::State, Aspect::Sound, Aspect::Picture]);
    let start = |(name, hash, (voice, [gain, pan, pitch], plays)): (Name, _, (_, [f32; 3], _))| {
        SoundStart {
            bus: name.clone(),
            name,
            hash: ContentHash(hash),
            voice: Voice(voice),
            gain,
            pan,
            pitch,
            plays,
            offset: Millis(plays / 2),
            fade_in: Millis(voice),
        }
    };
    let change = |(voice, [gain, pan, pitch], glide): (_, [f32; 3], _)| SoundChange {
        voice: Voice(voice),
        gain,
        pan,
        pitch,
        glide: Millis(glide),
    };
    let stop = |(voice, _, fade)| SoundStop { voice: Voice(voice), fade_out: Millis(fade) };
    Union::new([
        (name(), bytes()).prop_map(|(path, bytes)| Event::File(FilePart { path, bytes })).boxed(),
        bytes().prop_map(|bytes| Event::Snapshot(Snapshot { bytes })).boxed(),
        named().prop_map(Event::Tweak).boxed(),
        (name(), any::<u64>(), sound()).prop_map(start).prop_map(Event::SoundStart).boxed(),
        sound().prop_map(change).prop_map(Event::SoundChange).boxed(),
        sound().prop_map(stop).prop_map(Event::SoundStop).boxed(),
        any::<u32>().prop_map(|rate| Event::Mixer(SampleRate(rate))).boxed(),
        name().prop_map(|name| Event::Marker(Marker { name })).boxed(),
        named().prop_map(Event::Value).boxed(),
        named().prop_map(Event::State).boxed(),
        any::<u8>().prop_map(|byte| Event::Trace(Trace(byte))).boxed(),
        (aspect, any::<[u8; 2]>())
            .prop_map(|(aspect, digest)| Event::Check(Check { aspect, digest }))
            .boxed(),
    ])
    .boxed()
}

pub fn any_event() -> BoxedStrategy<Event> {
    Union::new([device_input(), named_input(), other_event()]).boxed()
}

pub fn timeline(event: BoxedStrategy<Event>, most: usize) -> impl Strategy<Value = Events> {
    let gap = prop_oneof![20 => Just(0u64), 20 => 1..4u64, 1 => 0..30_000u64];
    vec((gap, event), 0..most).prop_map(|events| {
        let mut frame = 0;
        let events = events.into_iter().map(|(gap, event)| {
            frame += gap;
            (Frame(frame), event)
        });
        events.collect()
    })
}

pub fn length(events: &Events) -> Frame {
    events.last().map_or(Frame(0), |last| last.0.next())
}

/// A finished take, with a chunk for each so many events.
pub fn write(events: &Events, chunk_events: usize) -> Vec<u8> {
    let mut header = Header::new("29.97".parse().unwrap(), u64::MAX);
    header.hook = Some(HookRules::default());
    header.game.name = "chocolate-doom".into();
    header.game.command = ["chocolate-doom", "-iwad", "freedoom1.wad"].map(String::from).into();
    let mut writer = TakeWriter::new(Vec::new(), &header).unwrap();
    for (count, (frame, event)) in (1..).zip(events) {
        writer.write(*frame, event).unwrap();
        if count % chunk_events == 0 {
            writer.flush_before(*frame).unwrap();
        }
    }
    writer.finish(&Ending::new(length(events))).unwrap()
}

/// A take's events, its length, and whether it is complete.
pub fn read(take: &[u8]) -> Result<(Events, Frame, bool), TakeError> {
    let mut reader = TakeReader::new(take)?;
    let events = reader.by_ref().collect::<Result<_, _>>()?;
    Ok((events, reader.frames(), reader.ending().is_some()))
}
