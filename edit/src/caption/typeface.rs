//! From a line of text to the outlines of its glyphs, joined and ordered as its script has them.

use anyhow::{Context, Result, anyhow, ensure};
use harfrust::{Buffer, Direction, Script, ShapeOptions, ShaperFont};
use retake_canvas::glyph_outline;
use skrifa::instance::{LocationRef, Size};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::fs;
use std::ops::Range;
use std::path::Path;
use tiny_skia::{PathBuilder, Point, Transform};
use unicode_bidi::ParagraphBidiInfo;

pub struct Typeface {
    shaper: harfrust::Font,
    outlines: FontRef<'static>,
    units_per_em: f32,
}

/// Glyphs from left to right. Lengths are in ems.
#[derive(Default)]
pub struct Line {
    pub glyphs: Vec<Glyph>,
    pub width: f32,
}

pub struct Glyph {
    pub id: GlyphId,
    /// The first of the letters that it stands for.
    pub letter: char,
    /// To the right of the line's start, and above it.
    at: Point,
}

impl Typeface {
    /// The first font in a file, or the built-in one.
    pub fn new(file: Option<&Path>) -> Result<Self> {
        let Some(file) = file else { return Self::of(dejavu::sans::regular()) };
        let read = || {
            ensure!(file.is_file(), "there is no such file");
            Self::of(fs::read(file)?.leak())
        };
        read().with_context(|| format!("--font {}", file.display()))
    }

    fn of(bytes: &'static [u8]) -> Result<Self> {
        let (outlines, shaper) = (FontRef::from_index(bytes, 0).ok())
            .filter(|font| font.outline_glyphs().format().is_some())
            .zip(harfrust::Font::new(bytes, 0))
            .context("it is not a TrueType or OpenType font with outlines")?;
        let units = outlines.metrics(Size::unscaled(), LocationRef::default()).units_per_em;
        Ok(Self { shaper, outlines, units_per_em: units.max(1).into() })
    }

    /// The letters of a text that it has no glyph for, each once.
    pub fn letters_missing_from(&self, text: &str) -> Result<String> {
        let mut missing = String::new();
        for paragraph in super::paragraphs(text) {
            let line = self.shape(&ParagraphBidiInfo::new(&paragraph, None), 0..paragraph.len())?;
            for glyph in line.glyphs {
                if glyph.id == GlyphId::NOTDEF && !missing.contains(glyph.letter) {
                    missing.push(glyph.letter);
                }
            }
        }
        Ok(missing)
    }

    /// Lays out a part of a paragraph as one line.
    pub fn shape(&self, paragraph: &ParagraphBidiInfo, part: Range<usize>) -> Result<Line> {
        let mut line = Line::default();
        if part.is_empty() {
            return Ok(line);
        }
        let (levels, runs) = paragraph.visual_runs(part);
        for run in runs {
            let mut pieces = by_script(&paragraph.text[run.clone()]);
            let mut direction = Direction::LeftToRight;
            if levels[run.start].is_rtl() {
                pieces.reverse();
                direction = Direction::RightToLeft;
            }
            pieces.into_iter().try_for_each(|piece| self.append(piece, direction, &mut line))?;
        }
        Ok(line)
    }

    /// Adds a line's outlines to a path, with `em` pixels to the em and its baseline from `start`.
    pub fn trace(&self, line: &Line, em: f32, start: Point, path: &mut PathBuilder) {
        for Glyph { id, at, .. } in &line.glyphs {
            let to_place = Transform::from_translate(start.x + at.x * em, start.y - at.y * em);
            let outline = glyph_outline(&self.outlines, *id, em);
            outline.and_then(|it| it.transform(to_place)).iter().for_each(|it| path.push_path(it));
        }
    }

    fn append(&self, text: &str, direction: Direction, line: &mut Line) -> Result<()> {
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.set_direction(direction);
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(&self.shaper), &mut buffer, ShapeOptions::new())
            .map_err(|error| anyhow!("the font cannot lay out {text:?}: {error}"))?;
        let ems = |units: i32| units as f32 / self.units_per_em;
        for (glyph, position) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            line.glyphs.push(Glyph {
                id: GlyphId::new(glyph.glyph_id),
                letter: text[glyph.cluster as usize..].chars().next().unwrap_or_default(),
                at: Point::from_xy(line.width + ems(position.x_offset), ems(position.y_offset)),
            });
            line.width += ems(position.x_advance);
        }
        Ok(())
    }
}

/// Splits a text where its script changes. Spaces, digits and marks stay with what they follow.
fn by_script(text: &str) -> Vec<&str> {
    let scripts = text.char_indices().map(|(at, it)| (at, harfrust::unicode::script(it.into())));
    let is_shared = |script| [Script::COMMON, Script::INHERITED, Script::UNKNOWN].contains(&script);
    let (mut pieces, mut start, mut current) = (Vec::new(), 0, None);
    for (at, script) in scripts.filter(|&(_, script)| !is_shared(script)) {
        if current.replace(script).is_some_and(|before| before != script) {
            pieces.push(&text[start..at]);
            start = at;
        }
    }
    pieces.push(&text[start..]);
    pieces
}

#[cfg(test)]
mod tests {
    use super::*;

    fn glyphs(text: &str) -> Vec<Glyph> {
        let paragraph = ParagraphBidiInfo::new(text, None);
        Typeface::new(None).unwrap().shape(&paragraph, 0..text.len()).unwrap().glyphs
    }

    #[test]
    fn hebrew_runs_from_the_right_and_a_number_in_it_from_the_left() {
        let letters: Vec<_> = glyphs("אב 12 ג").iter().map(|glyph| glyph.letter).collect();
        assert_eq!(letters, ['ג', ' ', '1', '2', ' ', 'ב', 'א']);
    }

    #[test]
    fn arabic_letters_take_their_joined_forms_also_beside_another_script() {
        let ids = |text| Vec::from_iter(glyphs(text).iter().map(|glyph| glyph.id));
        // Beh three times, and its initial, medial and final forms.
        assert_eq!(ids("א \u{628}\u{628}\u{628}"), ids("א \u{fe91}\u{fe92}\u{fe90}"));
    }

    #[test]
    fn only_letters_that_would_show_count_as_missing() {
        let missing = Typeface::new(None).unwrap().letters_missing_from("Ж\t漢字\r\n漢\u{200d}é");
        assert_eq!(missing.unwrap(), "漢字");
    }
}
