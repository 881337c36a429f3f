//! What must hold of each parser, whatever the bytes. `make fuzz` and the tests both call these.
//! Each says whether the bytes were accepted.

#[path = "../../../mix/src/sounds/riff.rs"]
mod riff;

use retake_format::report_line::{Line, tweaks_as_json};
use retake_format::script::{self, Controls, Script};
use retake_format::stream::{Packet, StreamReader, StreamWriter};
use retake_format::{NamedValue, Rate, Summary, TakeError, TakeReader, jsonl, repack};
use retake_scale::Table;
use retake_scale::capture::{Capture, Defaults};
use retake_view::Document;
use retake_web::http::Request;
use retake_wire::{Codec, Order, Report, Settings, read_message, write_message};
use std::io::{Cursor, Write};
use std::path::Path;
use tempfile::NamedTempFile;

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

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let mut file = NamedTempFile::new().unwrap();
    file.write_all(bytes).unwrap();
    file
}

/// A shot list gives `retake edit` at least one row, and no shot has two ends.
pub fn shots(bytes: &[u8]) -> bool {
    let Ok(rows) = retake_edit::shot_list::read(file_of(bytes).path(), drop) else { return false };
    assert!(!rows.is_empty());
    assert!(rows.iter().flatten().all(|row| row.to.is_none() || row.length.is_none()));
    rows.iter().all(Result::is_ok)
}

/// A change that the viewer makes to a shot list is refused, or does only what was asked.
pub fn shot_changes(bytes: &[u8]) -> bool {
    let parse = |bytes: &[u8]| Document::parse("shots.csv".as_ref(), bytes);
    let sources = |bytes: &[u8]| {
        let list = parse(bytes).unwrap();
        Vec::from_iter(list.shots.iter().map(|shot| list.cell(shot, "source").to_owned()))
    };
    let is_made = |changed: Option<Vec<u8>>, expected: &[&[String]]| {
        changed.inspect(|bytes| assert_eq!(sources(bytes), expected.concat())).is_some()
    };
    let Ok(list) = parse(bytes) else { return false };
    let (before, new) = (sources(bytes), ["=a;b.take".to_owned()]);
    let added = list.with_added(&[("source", new[0].clone()), ("to", "2".into())]);
    let is_added = is_made(added.ok(), &[&before, &new]);
    let Some((first, rest)) = before.split_at_checked(1) else { return is_added };
    is_added
        & is_made(parse(bytes).unwrap().with_removed(0).ok(), &[rest])
        & is_made(parse(bytes).unwrap().with_moved(0, rest.len()).ok(), &[rest, first])
}

/// `retake web` serves nothing outside its folder or past a file's end, and `retake view` answers
/// only to its secret, on loopback.
pub fn request(bytes: &[u8]) -> bool {
    let Ok(mut request) = Request::read(bytes) else { return false };
    let folder = Path::new("tests/fuzzed/request").canonicalize().unwrap();
    let file = retake_web::find_file(&request.path, &folder);
    assert!(file.iter().all(|file| file.canonicalize().unwrap().parent() == Some(&folder)));
    let part = request.header("Range").and_then(|range| retake_web::part_of_file(range, 100));
    assert!(part.is_none_or(|part| part.start < part.end && part.end <= 100));
    let admitted = retake_view::admit(&request, "/secret/");
    if let Some(rest) = &admitted {
        assert_eq!(request.path, format!("/secret/{rest}"));
        let host = format!("{}:", request.header("Host").unwrap());
        assert!(host.starts_with("127.0.0.1:") || host.starts_with("localhost:"));
    }
    std::io::copy(&mut request.body(), &mut std::io::sink()).unwrap();
    file.is_some() || admitted.is_some()
}

/// A capture has frames, and each has a place and times that can be added up.
pub fn capture(bytes: &[u8]) -> bool {
    let (track, scenario) = ("track".into(), String::new());
    let defaults = Defaults { track, scenario, percent: 100.0, period_ms: 16.0, process: None };
    let Ok(capture) = Capture::read(file_of(bytes).path(), &defaults) else { return false };
    assert!(capture.samples().next().is_some());
    for it in capture.samples() {
        let times = [it.frame_ms, it.gpu_ms, it.cpu_ms].into_iter().flatten();
        assert!(times.chain([it.position, it.percent]).all(f32::is_finite), "{it:?}");
    }
    true
}

/// A resolution table has an answer for any position.
pub fn table(bytes: &[u8]) -> bool {
    let Ok(table) = Table::parse("table.csv", bytes) else { return false };
    for track in table.tracks() {
        assert!(table.track(track.name(), track.scenario()).is_some());
        assert!([-1.0, 0.0, 200.0, f32::MAX].iter().all(|&at| track.percent_at(at) > 0));
    }
    true
}

/// A WAV grows by at most a header and a block when it is mended, and another file stays as it is.
pub fn wav(bytes: &[u8]) -> bool {
    let mut file = bytes.to_vec();
    let mended = riff::mend(&mut file);
    assert!(bytes.starts_with(b"RIFF") || file == bytes);
    assert!(file.len() <= 2 * bytes.len() + (1 << 16) + 44 && mended.padding <= 2 << 16);
    file != bytes && !mended.is_cut_short
}
