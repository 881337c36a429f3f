//! Cutting a picture to another shape.

use retake_format::{ParseError, Picture, Size};
use std::str::FromStr;

/// The point of a picture that a crop keeps in its middle, as far as the edges allow. As text it
/// is `0.3,0.5`: from 0 to 1 across, and then down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Focus {
    x: f64,
    y: f64,
}

impl Focus {
    /// The part of a picture that has this size and lies around the focus. Nothing is copied.
    pub fn cut<'a>(self, mut picture: Picture<'a>, size: Size) -> Picture<'a> {
        let whole = picture.layout.size;
        let start = |at: f64, part: u32, whole: u32| {
            ((at * f64::from(whole) - f64::from(part) / 2.0).round() as u32).min(whole - part)
        };
        let left = start(self.x, size.width, whole.width);
        let top = start(self.y, size.height, whole.height);
        let skipped_rows =
            if picture.layout.bottom_up { whole.height - size.height - top } else { top };
        let skipped = skipped_rows as usize * picture.layout.stride as usize
            + left as usize * picture.layout.channels.bytes();
        (picture.bytes, picture.layout.size) = (&picture.bytes[skipped..], size);
        picture
    }
}

impl Default for Focus {
    fn default() -> Self {
        Self { x: 0.5, y: 0.5 }
    }
}

impl FromStr for Focus {
    type Err = ParseError;

    /// Where the comma is the decimal mark, people write `0,3;0,5`, `0,3 0,5` or `0,3,0,5`.
    fn from_str(text: &str) -> Result<Self, ParseError> {
        let share = |text: &str| {
            let share = text.trim_matches([' ', ',']).replace(',', ".").parse().ok();
            share.filter(|share| (0.0..=1.0).contains(share))
        };
        let commas: Vec<_> = text.match_indices(',').map(|(at, _)| at).collect();
        let middle_comma = (commas.len() % 2 == 1).then(|| commas[commas.len() / 2]);
        let separator = text.find(';').or(text.trim_end().rfind(' ')).or(middle_comma);
        separator
            .and_then(|at| Some(Self { x: share(&text[..at])?, y: share(&text[at + 1..])? }))
            .ok_or_else(|| ParseError::new(text, "two numbers from 0 to 1, such as 0.3,0.5"))
    }
}

/// The smallest size of a shape that covers an area.
pub fn covering(area: Size, shape: Size) -> Size {
    if shape.width * area.height >= area.width * shape.height {
        Size::new((shape.width * area.height).div_ceil(shape.height), area.height)
    } else {
        Size::new(area.width, (shape.height * area.width).div_ceil(shape.width))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_focus_is_read_with_either_decimal_mark() {
        for text in ["0.3,0.5", "0.3, 0.5", ".3 .5", "0,3;0,5", "0,3; 0,5", "0,3, 0,5", "0,3,0,5"] {
            assert_eq!(text.parse(), Ok(Focus { x: 0.3, y: 0.5 }), "{text}");
        }
        assert_eq!("0,1".parse(), Ok(Focus { x: 0.0, y: 1.0 }));
        for text in ["", "0.3", "0,3", "0,3,1", "30,50", "-0.1,0", "nan,0", "0 0 0"] {
            assert!(text.parse::<Focus>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_cut_is_centred_on_the_focus_and_stops_at_the_edge() {
        let pixels: Vec<_> = (0..16).flat_map(|number| [number; 4]).collect();
        let picture = Picture::rgba(Size::new(4, 4), &pixels);
        let corner = |picture, x, y| Focus { x, y }.cut(picture, Size::new(2, 2)).row(0)[0];
        assert_eq!([corner(picture, 0.5, 0.5), corner(picture, 0.0, 1.0)], [5, 8]);
        assert_eq!(corner(picture.bottom_up(), 0.9, 0.1), 14);
    }

    #[test]
    fn a_wide_picture_covers_a_tall_area_with_its_height() {
        let (wide, tall) = (Size::new(1280, 720), Size::new(1080, 1920));
        assert_eq!(covering(tall, wide), Size::new(3414, 1920));
        assert_eq!(covering(wide, tall), Size::new(1280, 2276));
    }
}
