//! What must hold of each parser, whatever the bytes. `make fuzz` and the tests both call these.
//! Each says whether the bytes were accepted.

use retake_format::report_line::{Line, tweaks_as_json};
use retake_format::script::{self, Controls, Script};
use retake_format::stream::{Packet, StreamReader, StreamWriter};
use retake_format::{NamedValue, Rate, Summary, TakeError, TakeReader, jsonl, repack};
use retake_wire::{Codec, Order, Report, Settings, read_message, write_message};
use std::io::Cursor;

/// A take that reads is the same after repacking, and after a trip through JSON Lines.
pub fn take(bytes: &[u8]) -> bool {
    let take = sealed(bytes);
    let summary = Summary::read(Cursor::new(&take));
    let Ok(lines) = dump(&take) else { return false };
    let summary = summary.unwrap();
    let mut reader = TakeReader::new(&take[..]).unwrap();
    script::print(&mut reader, std::io::sink()).unwrap();
    assert_eq!(summary.frames, reader.frames());
    if summary.ending.is_some() {
        assert_eq!(dump(&repack(&take[..], Vec::new()).unwrap()).unwrap(), lines);
    }
    assert_eq!(dump(&jsonl::load(lines.as_bytes(), Vec::new()).unwrap()).unwrap(), lines);
    true
}

fn dump(take: &[u8]) -> Result<String, TakeError> {
    let mut lines = Vec::new();
    jsonl::dump(&mut TakeReader::new(take)?, &mut lines)?;
    Ok(String::from_utf8(lines).unwrap())
}

/// No fuzzer gets past a checksum. So bytes that do not start as a take does are read as plain
/// chunks, each a type, then frames and a length of 16 bits, and are made into one.
fn sealed(mut bytes: &[u8]) -> Vec<u8> {
    if retake_format::is_take(bytes) {
        return bytes.to_vec();
    }
    let mut take = b"\x89TAKE\r\n\x1a\x01\0".to_vec();
    let mut heads = take.clone();
    while let Some((&[tag, a, b, c, d], rest)) = bytes.split_first_chunk() {
        let length = u16::from_le_bytes([c, d]).min(rest.len().try_into().unwrap_or(u16::MAX));
        let plain;
        (plain, bytes) = rest.split_at(length.into());
        let stored = [&[1], &length.to_le_bytes()[..], &(!length).to_le_bytes(), plain].concat();
        let frames = u16::from_le_bytes([a, b]).into();
        let fields = [frames, stored.len() as u32, crc32fast::hash(&stored)];
        let head = [&[tag], fields.map(u32::to_le_bytes).as_flattened()].concat();
        heads.extend(&head);
        take.extend([head, crc32fast::hash(&heads).to_le_bytes().to_vec(), stored].concat());
    }
    take
}

/// Whatever a stream gives can be written to another, which then reads whole.
pub fn stream(bytes: &[u8]) -> bool {
    let copy = |bytes: &[u8]| {
        let mut reader = StreamReader::new(bytes).ok()?;
        let mut writer = StreamWriter::new(Vec::new(), reader.header()).unwrap();
        let mut picture = Vec::new();
        while let Some(packet) = reader.read(&mut picture).ok()? {
            match packet {
                Packet::Picture => writer.picture(&picture).unwrap(),
                Packet::Samples(samples) => writer.samples(&samples).unwrap(),
                other => panic!("unexpected {other:?}"),
            }
        }
        writer.finish().ok()
    };
    copy(bytes).inspect(|once| assert!(copy(once).is_some())).is_some()
}

/// A message that reads is written the same every time after.
pub fn protocol(bytes: &[u8]) -> bool {
    fn settles<T: Codec>(bytes: &[u8]) -> bool {
        let copy = |mut bytes: &[u8]| {
            let mut out = Vec::new();
            while let Ok(Some(message)) = read_message::<T>(&mut bytes, &mut Vec::new()) {
                write_message(&message, &mut out);
            }
            out
        };
        let once = copy(bytes);
        assert_eq!(copy(&once), once);
        !once.is_empty()
    }
    settles::<Order>(bytes) | settles::<Report>(bytes) | settles::<Settings>(bytes)
}

/// A script's events are in order, for either kind of game.
pub fn script(bytes: &[u8]) -> bool {
    let Ok(script) = Script::parse(&String::from_utf8_lossy(bytes)) else { return false };
    let tweaks = [NamedValue::new("grip", 0.5), NamedValue::new("laps", 3i64)];
    let named =
        Controls::Named { buttons: &["jump".into()], axes: &["steer".into()], tweaks: &tweaks };
    let rate = script.rate.unwrap_or(Rate::default());
    let resolved = [Controls::Devices, named].map(|controls| script.resolve(rate, controls));
    let resolved: Vec<_> = resolved.into_iter().flatten().collect();
    assert!(resolved.iter().all(|it| it.events.is_sorted_by_key(|event| event.0)));
    !resolved.is_empty()
}

/// No name can steer a terminal, and a tweak that is declared again from its file is the same.
pub fn report(bytes: &[u8]) -> bool {
    let is_good = |line: &[u8]| {
        let name = match Line::parse(line) {
            Ok(Some(Line::Tweak(tweak))) => {
                let json = tweaks_as_json(std::slice::from_ref(&tweak));
                let entry = json.lines().nth(1).unwrap();
                let quoted = serde_json::to_string(&*tweak.name).unwrap();
                let value = entry.strip_prefix(&format!("  {quoted}: ")).unwrap();
                // Escapes may take it over the limit.
                if let Ok(again) = Line::parse(format!("tweak {quoted} {value}").as_bytes()) {
                    assert_eq!(again, Some(Line::Tweak(tweak.clone())));
                }
                tweak.name
            }
            Ok(Some(Line::State(it) | Line::Statistic(it))) => it.name,
            Ok(Some(Line::Marker(name))) => name,
            Ok(Some(Line::Position(position))) => position.track,
            other => return other.is_ok(),
        };
        assert!(!name.is_empty() && !name.contains(char::is_control));
        true
    };
    bytes.split(|&byte| byte == b'\n').filter(|line| !is_good(line)).count() == 0
}
