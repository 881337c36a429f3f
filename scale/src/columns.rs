//! Text in aligned columns.

use std::io::{self, Write};
use unicode_width::UnicodeWidthStr;

/// Text with spaces after it, up to a width on the screen.
pub fn padded(text: &str, width: usize) -> String {
    format!("{text}{}", " ".repeat(width.saturating_sub(text.width())))
}

/// Writes rows under their titles. The first column is aligned left, and the others right.
pub fn write_columns<const N: usize>(
    out: &mut impl Write,
    titles: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> io::Result<()> {
    let rows: Vec<_> = [titles.map(str::to_owned)].into_iter().chain(rows).collect();
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| row[column].width()).fold(0, usize::max)
    });
    for row in &rows {
        let mut line = padded(&row[0], widths[0]);
        for (cell, width) in row.iter().zip(widths).skip(1) {
            line += &format!("  {cell:>width$}");
        }
        writeln!(out, "{}", line.trim_end())?;
    }
    Ok(())
}

/// A part of a whole, in percent.
pub fn share(part: usize, whole: usize) -> f64 {
    part as f64 * 100.0 / whole as f64
}
