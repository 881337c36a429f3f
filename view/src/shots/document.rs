//! A shot list as its lines. A change touches only the lines that it is about, so whatever a person
//! has added stays as they wrote it.

use anyhow::{Result, ensure};
use encoding_rs::{Encoding, UTF_8, UTF_16BE};
use retake_edit::shot_list::is_comment_row;
use retake_shell::sheet::{Column, Header, Sheet, text_cell};
use std::io::Cursor;
use std::ops::Range;
use std::path::{Path, PathBuf};

const NEW: &str = "source,from,to,length,speed,fade,text,focus\n";
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// A shot list that can be changed.
pub struct Document {
    path: PathBuf,
    /// Set if the file begins with a byte-order mark.
    encoding: Option<&'static Encoding>,
    /// Each with its line end.
    lines: Vec<String>,
    line_end: &'static str,
    separator: char,
    header: Header,
    header_lines: Range<usize>,
    /// In the order of their lines.
    pub shots: Vec<Shot>,
}

/// A row that is neither blank nor a comment.
#[derive(Clone)]
pub struct Shot {
    /// The sheet and the line, as messages name them.
    pub place: String,
    lines: Range<usize>,
    cells: Vec<String>,
}

impl Shot {
    fn cell(&self, column: Option<Column>) -> &str {
        column.and_then(|Column(at)| self.cells.get(at)).map_or("", String::as_str)
    }
}

impl Document {
    /// Reads the bytes as those of the list at `path`.
    pub fn parse(path: &Path, bytes: &[u8]) -> Result<Self> {
        let (name, folder) = (path.display().to_string(), path.parent().unwrap_or(path));
        let encoding = Encoding::for_bom(bytes).map(|(encoding, _)| encoding);
        let (text, is_malformed) = encoding.unwrap_or(UTF_8).decode_with_bom_removal(bytes);
        ensure!(!is_malformed, "{name} is not UTF-8 text: save it as CSV in UTF-8");
        let text = if text.trim().is_empty() { NEW } else { &text };
        let line_end =
            ["\r\n", "\n", "\r"].into_iter().find(|end| text.contains(end)).unwrap_or("\n");

        let mut sheet = Sheet::new(name, Cursor::new(text.to_owned()))?;
        let header = sheet.header("the column source", |header| header.has("source"))?;
        let (header_line, separator) = (sheet.line() as usize - 1, sheet.separator());
        let mut rows = Vec::new();
        while let Some(row) = sheet.next_row()? {
            rows.push((
                row.line() as usize - 1,
                row.place(),
                Vec::from_iter(row.cells().map(str::to_owned)),
            ));
        }

        let lines = split_lines(text, line_end);
        let is_blank = |line: &String| line.chars().all(|it| it.is_whitespace() || it == separator);
        let starts = [header_line].into_iter().chain(rows.iter().map(|row| row.0));
        let starts = Vec::from_iter(starts.chain([lines.len()]));
        let mut spans = starts.windows(2).map(|pair| {
            let last = lines[pair[0]..pair[1]].iter().rposition(|line| !is_blank(line));
            pair[0]..pair[0] + last.unwrap_or(0) + 1
        });
        let header_lines = spans.next().unwrap_or_default();
        let shots = spans.zip(rows).map(|(lines, (_, place, cells))| Shot { place, lines, cells });
        let is_shot = |shot: &Shot| {
            !is_comment_row(&shot.cells[0], shot.cell(header.first("source")), folder)
        };
        let shots = shots.filter(is_shot).collect();
        Ok(Self {
            path: path.to_owned(),
            encoding,
            lines,
            line_end,
            separator,
            header,
            header_lines,
            shots,
        })
    }

    /// The text of a shot's cell.
    pub fn cell<'a>(&self, shot: &'a Shot, title: &str) -> &'a str {
        shot.cell(self.header.first(title))
    }

    /// The file with one more shot, which has these cells by their titles. Missing columns are added.
    pub fn with_added(mut self, cells: &[(&str, String)]) -> Result<Vec<u8>> {
        let (mut row, separator) =
            (vec![""; self.header.titles().len()], self.separator.to_string());
        for (title, text) in cells {
            match self.header.column(title)? {
                Some(Column(at)) => row[at] = text,
                None => {
                    let line = &mut self.lines[self.header_lines.end - 1];
                    line.insert_str(
                        line.trim_end_matches(['\r', '\n']).len(),
                        &format!("{separator}{title}"),
                    );
                    row.push(text);
                }
            }
        }
        let line =
            Vec::from_iter(row.iter().map(|cell| text_cell(cell))).join(&separator) + self.line_end;
        let end = self.shots.last().map_or(self.header_lines.end, |last| last.lines.end);
        self.lines.insert(end, line);
        self.shots.push(Shot {
            place: String::new(),
            lines: 0..0,
            cells: row.into_iter().map(str::to_owned).collect(),
        });
        self.into_bytes()
    }

    /// The file without a shot.
    pub fn with_removed(mut self, shot: usize) -> Result<Vec<u8>> {
        self.lines.drain(self.shots.remove(shot).lines);
        self.into_bytes()
    }

    /// Comments and blank rows stay where they are, and the shots change places among them.
    pub fn with_moved(mut self, shot: usize, to: usize) -> Result<Vec<u8>> {
        let (places, old) = (self.shots.clone(), self.lines.clone());
        let moved = self.shots.remove(shot);
        self.shots.insert(to, moved);
        for (place, shot) in places.into_iter().zip(&self.shots).rev() {
            self.lines.splice(place.lines, old[shot.lines.clone()].iter().cloned());
        }
        self.into_bytes()
    }

    /// Fails unless the bytes read as the shots that they should have.
    fn into_bytes(self) -> Result<Vec<u8>> {
        let text = self.encoding.map_or("", |_| BYTE_ORDER_MARK).to_owned() + &self.lines.concat();
        let bytes = match self.encoding.filter(|&encoding| encoding != UTF_8) {
            None => text.into_bytes(),
            Some(order) if order == UTF_16BE => {
                text.encode_utf16().flat_map(u16::to_be_bytes).collect()
            }
            Some(_) => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        };
        let read_back = Self::parse(&self.path, &bytes)?.shots;
        ensure!(
            read_back.iter().map(|shot| &shot.cells).eq(self.shots.iter().map(|shot| &shot.cells)),
            "{} cannot be changed safely, so it is left alone: save it again as CSV",
            self.path.display()
        );
        Ok(bytes)
    }
}

/// The last line gets a line end if it has none.
fn split_lines(mut text: &str, line_end: &str) -> Vec<String> {
    let mut lines = Vec::new();
    while let Some(at) = text.find(['\r', '\n']) {
        let (line, rest) = text.split_at(at + if text[at..].starts_with("\r\n") { 2 } else { 1 });
        lines.push(line.to_owned());
        text = rest;
    }
    lines.extend((!text.is_empty()).then(|| format!("{text}{line_end}")));
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHEET: &str = "My trailer\r\n\r\nNote;Source;To;Text\r\nkeep;a.take;5s;\"two\r\nlines\"\r\n\
                         ;;;\r\n# the finale\r\n ;b.mp4;;'=x\r\n# more to come";

    fn parse(bytes: impl AsRef<[u8]>) -> Document {
        Document::parse("shots.csv".as_ref(), bytes.as_ref()).unwrap()
    }

    fn added(bytes: impl AsRef<[u8]>) -> Vec<u8> {
        let cells = [("source", "=c;d.take"), ("from", "1"), ("to", "2")];
        parse(bytes).with_added(&cells.map(|(title, text)| (title, text.into()))).unwrap()
    }

    #[test]
    fn a_change_leaves_every_other_line_as_a_person_wrote_it() {
        let [first, second] = ["keep;a.take;5s;\"two\r\nlines\"\r\n", " ;b.mp4;;'=x\r\n"];
        let sheet = |from, one: &str, two: &str| {
            let header = format!("My trailer\r\n\r\nNote;Source;To;Text{from}\r\n");
            format!("{header}{one};;;\r\n# the finale\r\n{two}# more to come\r\n")
        };
        let text = |bytes| String::from_utf8(bytes).unwrap();
        assert_eq!(text(parse(SHEET).with_moved(1, 0).unwrap()), sheet("", second, first));
        assert_eq!(text(parse(SHEET).with_removed(0).unwrap()), sheet("", "", second));
        let longer = format!("{second};\"'=c;d.take\";2;;1\r\n");
        assert_eq!(text(added(SHEET)), sheet(";from", first, &longer));
    }

    #[test]
    fn a_row_whose_source_is_there_is_no_comment() {
        let folder = tempfile::tempdir().unwrap();
        std::fs::write(folder.path().join("a.take"), "").unwrap();
        let sheet = b"text,source\n#1 racer,a.take\n#2 racer,b.take\n";
        let list = Document::parse(&folder.path().join("shots.csv"), sheet).unwrap();
        assert_eq!(Vec::from_iter(list.shots.iter().map(|it| list.cell(it, "text"))), ["#1 racer"]);
    }

    #[test]
    fn a_list_keeps_its_encoding_and_an_empty_one_gets_a_header() {
        let wide = |text: &str| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let header = "\u{feff}source\tfrom\tto\n";
        let row = "\"'=c;d.take\"\t1\t2\n";
        assert_eq!(added(wide(header)), wide(&format!("{header}{row}")));
        assert_eq!(added(header), format!("{header}{row}").as_bytes());
        assert_eq!(added("\n"), format!("{NEW}\"'=c;d.take\",1,2,,,,,\n").as_bytes());
    }
}
