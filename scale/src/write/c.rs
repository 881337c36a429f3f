//! A table as a C header that needs no library.

use super::{forms, percent_lines, time_lines, unit_comment};
use crate::Table;
use crate::table::guard::{AIM, FALL, FIXED_SHARE, JUMP, MOST_SURPRISE, RISE};
use std::io::{self, Write};

const START: &str = r"/* A resolution table, written by `scale bake`. Bake it again instead of editing it. */
#ifndef RETAKE_SCALE_TABLE_H
#define RETAKE_SCALE_TABLE_H

#include <stddef.h>
#include <string.h>

typedef struct retake_scale_track {
    const char *name;
    const char *scenario;
    float piece_length;
    size_t piece_count;
    const unsigned char *percents;
    const float *gpu_ms;
} retake_scale_track;
";

const END: &str = include_str!("end.h");
const GUARD_CONSTANTS: [(&str, f32); 6] = [
    ("FIXED_SHARE", FIXED_SHARE),
    ("RISE", RISE),
    ("FALL", FALL),
    ("AIM", AIM),
    ("JUMP", JUMP),
    ("MOST_SURPRISE", MOST_SURPRISE),
];

pub fn write(table: &Table, out: &mut impl Write) -> io::Result<()> {
    out.write_all(START.as_bytes())?;
    for (index, track) in table.tracks.iter().enumerate() {
        writeln!(out, "\nstatic const unsigned char retake_scale_percents_{index}[] = {{")?;
        percent_lines(track).try_for_each(|line| writeln!(out, "    {line}"))?;
        writeln!(out, "}};\nstatic const float retake_scale_gpu_ms_{index}[] = {{")?;
        time_lines(track, "f").try_for_each(|line| writeln!(out, "    {line}"))?;
        writeln!(out, "}};")?;
    }
    writeln!(out, "\nstatic const retake_scale_track retake_scale_tracks[] = {{")?;
    for (index, track) in table.tracks.iter().enumerate() {
        writeln!(
            out,
            "    {{{}, {}, {:?}f /* {} */, {}, retake_scale_percents_{index}, retake_scale_gpu_ms_{index}}},",
            literal(&track.name),
            literal(&track.scenario),
            track.piece_length,
            unit_comment(track),
            track.pieces.len(),
        )?;
    }
    writeln!(out, "}};\n\n/* Each other Unicode form of a name, and the form that was baked. */")?;
    writeln!(out, "static const char *const retake_scale_forms[][2] = {{")?;
    for (form, name) in forms(table) {
        writeln!(out, "    {{{}, {}}},", literal(&form), literal(name))?;
    }
    writeln!(out, "    {{NULL, NULL}},\n}};\n")?;
    for (name, value) in GUARD_CONSTANTS {
        writeln!(out, "#define RETAKE_SCALE_{name} {value:?}f")?;
    }
    write!(out, "\n{END}\n#endif\n")
}

/// Text as a string of UTF-8 in plain ASCII. An octal escape, unlike a hexadecimal one, cannot run
/// on into the next letter; `?` could start a trigraph.
fn literal(text: &str) -> String {
    let escaped = text.bytes().map(|byte| match byte {
        b' '..=b'~' if !b"\"\\?".contains(&byte) => char::from(byte).to_string(),
        _ => format!("\\{byte:03o}"),
    });
    format!("\"{}\"", escaped.collect::<String>())
}
