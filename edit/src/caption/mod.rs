//! A shot's text: white with a dark edge, centred near the bottom, and wrapped to fit.

mod typeface;

pub use typeface::Typeface;

use anyhow::Result;
use retake_canvas::{Canvas, Rgba, Stencil};
use retake_format::Size;
use std::ops::Range;
use tiny_skia::{LineJoin, PathBuilder, Point, Stroke};
use unicode_bidi::ParagraphBidiInfo;

const INK: Rgba = [255; 4];
const EDGE: Rgba = [0, 0, 0, 220];
/// The em, as a share of the picture's shorter side.
const EM: f32 = 1.0 / 14.0;
/// In ems.
const LINE_HEIGHT: f32 = 1.25;
const EDGE_WIDTH: f32 = 0.08;
/// A longer word may break anywhere, since on one line it would be too small to read.
const LONGEST_WORD: f32 = 20.0;
/// The shares of the picture's width and height that the text may fill.
const ROOM: (f32, f32) = (0.88, 0.5);
/// The last baseline, as a share of the height. Phones lay their buttons over a tall video's bottom.
const BASELINE_IF_WIDE: f32 = 0.88;
const BASELINE_IF_TALL: f32 = 0.75;
/// How much smaller each try is, at the size of the text or the width of its lines.
const STEP: f32 = 0.95;

/// A text, ready for pictures of one size.
pub struct Caption {
    edge: Stencil,
    ink: Stencil,
}

/// What lies between two places where a line may break. Widths are in ems.
struct Word {
    bytes: Range<usize>,
    width: f32,
    /// With the space after it.
    advance: f32,
}

impl Caption {
    /// Nothing, if the text has nothing to show.
    pub fn new(text: &str, typeface: &Typeface, size: Size) -> Result<Option<Self>> {
        let texts = paragraphs(text);
        let paragraphs: Vec<_> = texts.iter().map(|it| ParagraphBidiInfo::new(it, None)).collect();
        let words: Vec<_> =
            paragraphs.iter().map(|it| words(it, typeface)).collect::<Result<_>>()?;
        let (width, height) = (size.width as f32, size.height as f32);
        let widest_word = words.iter().flatten().map(|word| word.width).fold(0.0, f32::max);
        let mut em = (width.min(height) * EM).min(width * ROOM.0 / widest_word);
        let count =
            |em: f32| words.iter().map(|it| wrap(it, width * ROOM.0 / em).len()).sum::<usize>();
        while count(em) as f32 * LINE_HEIGHT * em > height * ROOM.1 {
            em *= STEP;
        }

        let last = height * if height > width { BASELINE_IF_TALL } else { BASELINE_IF_WIDE };
        let mut y = last - count(em) as f32 * LINE_HEIGHT * em;
        let mut path = PathBuilder::new();
        for (paragraph, words) in paragraphs.iter().zip(&words) {
            for bytes in wrap_evenly(words, width * ROOM.0 / em) {
                let line = typeface.shape(paragraph, bytes)?;
                y += LINE_HEIGHT * em;
                let start = Point::from_xy((width - line.width * em) / 2.0, y.round());
                typeface.trace(&line, em, start, &mut path);
            }
        }
        let stroke = Stroke {
            width: 2.0 * EDGE_WIDTH * em,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        Ok(path.finish().and_then(|path| {
            Some(Self {
                edge: Stencil::new(&path.stroke(&stroke, 1.0)?)?,
                ink: Stencil::new(&path)?,
            })
        }))
    }

    pub fn draw(&self, rgba: &mut [u8], size: Size) {
        let mut canvas = Canvas::new(rgba, size);
        canvas.stamp(&self.edge, 0, 0, EDGE);
        canvas.stamp(&self.ink, 0, 0, INK);
    }
}

/// The lines of a cell, with tabs and other controls as spaces.
fn paragraphs(text: &str) -> Vec<String> {
    let text = text.replace("\r\n", "\n");
    let lines = text.split(['\n', '\r', '\u{2028}', '\u{2029}']);
    lines.map(|line| line.replace(char::is_control, " ").trim().to_owned()).collect()
}

fn words(paragraph: &ParagraphBidiInfo, typeface: &Typeface) -> Result<Vec<Word>> {
    let word = |all: Range<usize>| {
        let bytes = all.start..all.start + paragraph.text[all.clone()].trim_end().len();
        let width = typeface.shape(paragraph, bytes.clone())?.width;
        anyhow::Ok(Word { bytes, width, advance: typeface.shape(paragraph, all)?.width })
    };
    let (mut words, mut start) = (Vec::new(), 0);
    for (end, _) in unicode_linebreak::linebreaks(paragraph.text) {
        let whole = word(start..end)?;
        if whole.width <= LONGEST_WORD {
            words.push(whole);
        } else {
            for (at, letter) in paragraph.text[start..end].char_indices() {
                words.push(word(start + at..start + at + letter.len_utf8())?);
            }
        }
        start = end;
    }
    Ok(words)
}

/// The bytes of each line, with as many words as fit in a width.
fn wrap(words: &[Word], width: f32) -> Vec<Range<usize>> {
    let (mut lines, mut line, mut used) = (Vec::new(), 0..0, 0.0);
    for word in words {
        if used > 0.0 && used + word.width > width {
            lines.push(line);
            (line, used) = (word.bytes.clone(), 0.0);
        }
        line.end = word.bytes.end;
        used += word.advance;
    }
    lines.push(line);
    lines
}

/// As few lines, but no wider than they need be, so that no word is left alone on the last.
fn wrap_evenly(words: &[Word], mut width: f32) -> Vec<Range<usize>> {
    let count = wrap(words, width).len();
    let widest_word = words.iter().map(|word| word.width).fold(1.0, f32::max);
    while width * STEP >= widest_word && wrap(words, width * STEP).len() == count {
        width *= STEP;
    }
    wrap(words, width)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The columns and the rows that a caption lights on black.
    fn inked(text: &str, size: Size) -> [Vec<u32>; 2] {
        let mut rgba = vec![0; size.pixels() * 4];
        let caption = Caption::new(text, &Typeface::new(None).unwrap(), size).unwrap();
        caption.unwrap().draw(&mut rgba, size);
        let is_lit = |x, y| rgba[(y * size.width + x) as usize * 4] > 0;
        let columns = (0..size.width).filter(|&x| (0..size.height).any(|y| is_lit(x, y)));
        let rows = (0..size.height).filter(|&y| (0..size.width).any(|x| is_lit(x, y)));
        [columns.collect(), rows.collect()]
    }

    #[test]
    fn any_text_stays_inside_the_picture_and_in_its_middle() {
        for text in
            ["Six worlds".into(), "W".repeat(500), "many words ".repeat(45), "o\n".repeat(20)]
        {
            let [columns, rows] = inked(&text, Size::new(180, 320));
            let (left, right) = (columns[0], 179 - columns.last().unwrap());
            assert!(left >= 9 && left.abs_diff(right) <= 2, "{left} and {right} for {text}");
            assert!(rows[0] >= 79 && *rows.last().unwrap() < 245, "{rows:?} for {text}");
        }
    }

    #[test]
    fn lines_are_of_even_length() {
        let word = |at: usize| Word { bytes: at * 2..at * 2 + 1, width: 1.0, advance: 2.0 };
        let words = Vec::from_iter((0..6).map(word));
        assert_eq!(wrap(&words, 9.0), [0..9, 10..11]);
        assert_eq!(wrap_evenly(&words, 9.0), [0..5, 6..11]);
    }
}
