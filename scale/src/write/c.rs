//! A table as a C header that needs no library.

use super::{array_lines, unit_comment};
use crate::Table;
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
} retake_scale_track;
";

const END: &str = r"
/* A track in a scenario, or else as it was baked with no scenario, or else NULL. This is a
   search: do it when the track is loaded. */
static inline const retake_scale_track *retake_scale_find(const char *name, const char *scenario) {
    const retake_scale_track *found = NULL;
    for (size_t i = 0; i < sizeof retake_scale_tracks / sizeof retake_scale_tracks[0]; i++) {
        const retake_scale_track *track = &retake_scale_tracks[i];
        if (strcmp(track->name, name) != 0) continue;
        if (scenario && strcmp(track->scenario, scenario) == 0) return track;
        if (track->scenario[0] == '\0') found = track;
    }
    return found;
}

/* The percentage to draw at, along one axis, in constant time. It is never 0. A position off
   either end counts as the piece at that end, and with no track the answer is 100. */
static inline int retake_scale_percent_at(const retake_scale_track *track, float position) {
    if (!track) return 100;
    const float piece = position / track->piece_length;
    if (piece >= (float)track->piece_count) return track->percents[track->piece_count - 1];
    return track->percents[piece > 0.0f ? (size_t)piece : 0];
}

#endif
";

pub fn write(table: &Table, out: &mut impl Write) -> io::Result<()> {
    out.write_all(START.as_bytes())?;
    for (index, track) in table.tracks.iter().enumerate() {
        writeln!(out, "\nstatic const unsigned char retake_scale_percents_{index}[] = {{")?;
        array_lines(track).try_for_each(|line| writeln!(out, "    {line}"))?;
        writeln!(out, "}};")?;
    }
    writeln!(out, "\nstatic const retake_scale_track retake_scale_tracks[] = {{")?;
    for (index, track) in table.tracks.iter().enumerate() {
        writeln!(
            out,
            "    {{{}, {}, {:?}f /* {} */, {}, retake_scale_percents_{index}}},",
            literal(&track.name),
            literal(&track.scenario),
            track.piece_length,
            unit_comment(track),
            track.pieces.len(),
        )?;
    }
    writeln!(out, "}};")?;
    out.write_all(END.as_bytes())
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
