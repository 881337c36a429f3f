//! Finds columns by their titles.

use anyhow::{Context, Result, ensure};

/// A place in every row, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Column(pub usize);

/// The row that names the columns. Only letters and digits count in a title, in any case, so
/// `Fade In` is `fade_in` and `GPU (ms)` is `gpu_ms`.
#[derive(Clone, Debug, Default)]
pub struct Header {
    pub(super) place: String,
    pub(super) titles: Vec<String>,
}

impl Header {
    /// The titles as they are written.
    pub fn titles(&self) -> &[String] {
        &self.titles
    }

    /// Whether a column has this title.
    pub fn has(&self, title: &str) -> bool {
        self.first(title).is_some()
    }

    /// The first column with this title, for files that programs write.
    pub fn first(&self, title: &str) -> Option<Column> {
        self.matches(title).next()
    }

    /// The column with this title, if there is one. Two are an error.
    pub fn column(&self, title: &str) -> Result<Option<Column>> {
        let mut matches = self.matches(title);
        let column = matches.next();
        ensure!(matches.next().is_none(), "{}: two columns are called {title}", self.place);
        Ok(column)
    }

    /// The [column](Self::column) with each of these titles.
    pub fn columns<const N: usize>(&self, titles: [&str; N]) -> Result<[Option<Column>; N]> {
        let mut columns = [None; N];
        for (column, title) in columns.iter_mut().zip(titles) {
            *column = self.column(title)?;
        }
        Ok(columns)
    }

    /// The titles of all other columns that have one.
    pub fn titles_besides(&self, columns: &[Option<Column>]) -> impl Iterator<Item = &String> {
        let others =
            (0..).zip(&self.titles).filter(|&(at, _)| !columns.contains(&Some(Column(at))));
        others.map(|(_, title)| title).filter(|title| !title.is_empty())
    }

    /// The column with this title, which must be there.
    pub fn required(&self, title: &str) -> Result<Column> {
        self.column(title)?.with_context(|| format!("{}: there is no column {title}", self.place))
    }

    fn matches(&self, wanted: &str) -> impl Iterator<Item = Column> {
        let titles = self.titles.iter().enumerate();
        titles.filter(move |(_, title)| key(title).eq(key(wanted))).map(|(at, _)| Column(at))
    }
}

fn key(title: &str) -> impl Iterator<Item = char> {
    title.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase)
}
