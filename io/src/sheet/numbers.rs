//! Numbers with either decimal mark, and with grouped thousands.

/// Marks that only ever group thousands.
const SPACERS: [char; 5] = [' ', '\u{a0}', '\u{202f}', '\'', '’'];

/// How a sheet writes numbers. This matters only to one such as `1,250`, which is 1.25 in some
/// countries and 1250 in others.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Numbers {
    /// What the sheet's other numbers show the decimal mark to be, if they agree.
    decimal_mark: Option<char>,
    /// Spreadsheets separate by semicolons where the comma is the decimal mark.
    has_semicolons: bool,
}

/// Why a cell is not a number.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NumberError {
    /// It is something else, or not finite.
    #[error("{0:?} is not a number")]
    Malformed(String),
    /// Nothing in the sheet says what its comma means.
    #[error("{:?} may mean {} or {}: write one of those", .0, .0.replace(',', "."), .0.replace(',', ""))]
    Ambiguous(String),
}

impl Numbers {
    pub(super) fn of(cells: impl Iterator<Item = String>, separator: u8) -> Self {
        let mut marks = cells.filter_map(|cell| {
            evident_decimal_mark(&cell).filter(|&mark| with_decimal_mark(&cell, mark).is_some())
        });
        let decimal_mark = marks.next().filter(|&first| marks.all(|mark| mark == first));
        Self { decimal_mark, has_semicolons: separator == b';' }
    }

    /// The finite number in a cell.
    pub fn parse(self, cell: &str) -> Result<f64, NumberError> {
        if self.decimal_mark != Some(',')
            && let Some(number) = finite(cell)
        {
            return Ok(number);
        }
        let malformed = || NumberError::Malformed(cell.to_owned());
        let mark = match evident_decimal_mark(cell).or(self.decimal_mark) {
            Some(mark) => mark,
            None if !cell.contains(',') => '.',
            None if self.has_semicolons => ',',
            None if with_decimal_mark(cell, ',').is_none() => return Err(malformed()),
            None => return Err(NumberError::Ambiguous(cell.to_owned())),
        };
        with_decimal_mark(cell, mark).ok_or_else(malformed)
    }

    /// The number in a cell, if it is a whole one from 0 up.
    pub fn whole(self, cell: &str) -> Option<u32> {
        let number = self.parse(cell).ok()?;
        Some(number as u32).filter(|&whole| f64::from(whole) == number)
    }
}

/// The decimal mark that a number shows by itself.
fn evident_decimal_mark(number: &str) -> Option<char> {
    let at = number.rfind(['.', ','])?;
    let (before, after) = (&number[..at], &number[at + 1..]);
    let mark = char::from(number.as_bytes()[at]);
    if before.contains(mark) {
        return Some(other_mark(mark));
    }
    let before = unsigned(before);
    let may_group = is_first_group(before) && is_later_group(after);
    (!may_group).then_some(mark)
}

fn with_decimal_mark(number: &str, mark: char) -> Option<f64> {
    let magnitude = unsigned(number);
    let (whole, decimals) = magnitude.split_once(mark).unwrap_or((magnitude, ""));
    let groups_thousands = |c: char| c == other_mark(mark) || SPACERS.contains(&c);
    let mut groups = whole.split(groups_thousands);
    let is_well_grouped = !whole.contains(groups_thousands)
        || (groups.next().is_some_and(is_first_group) && groups.all(is_later_group));
    if !is_well_grouped {
        return None;
    }
    let mut plain = String::with_capacity(number.len());
    plain.extend(number.starts_with(['-', '−']).then_some('-'));
    plain.extend(whole.split(groups_thousands));
    if !decimals.is_empty() {
        plain.extend([".", decimals]);
    }
    finite(&plain)
}

fn finite(number: &str) -> Option<f64> {
    number.parse().ok().filter(|number: &f64| number.is_finite())
}

fn unsigned(number: &str) -> &str {
    number.strip_prefix(['+', '-', '−']).unwrap_or(number)
}

fn other_mark(mark: char) -> char {
    if mark == '.' { ',' } else { '.' }
}

fn is_first_group(digits: &str) -> bool {
    (1..=3).contains(&digits.len()) && !digits.starts_with('0') && is_digits(digits)
}

fn is_later_group(digits: &str) -> bool {
    digits.len() == 3 && is_digits(digits)
}

fn is_digits(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}
