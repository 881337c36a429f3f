//! Splits text into records, and knows the line that each starts on.
//!
//! This drives `csv_core` itself because the `csv` crate drops blank lines, miscounts lines that
//! end in CRLF, and lets an open quote swallow the rest of a file.

use anyhow::{Result, bail, ensure};
use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use std::io::{self, BufRead};

/// The most bytes, and the most cells, in one record.
const MAX_RECORD: usize = 1 << 20;

pub(super) struct Records<R> {
    input: R,
    parser: Reader,
    /// The current record's cells, end to end, then spare room.
    bytes: Vec<u8>,
    /// Where each cell ends in `bytes`, then spare room.
    ends: Vec<usize>,
    cells: usize,
    line: u64,
    next_line: u64,
    /// The last record ended at a CR, so an LF may be left of its line end.
    after_cr: bool,
}

impl<R: BufRead> Records<R> {
    pub fn new(input: R, separator: u8) -> Self {
        Self {
            input,
            parser: ReaderBuilder::new().delimiter(separator).build(),
            bytes: vec![0; 1024],
            ends: vec![0; 64],
            cells: 0,
            line: 0,
            next_line: 1,
            after_cr: false,
        }
    }

    pub fn separate_by(&mut self, separator: u8) {
        self.parser = ReaderBuilder::new().delimiter(separator).build();
    }

    /// Moves to the next record, if there is one. An empty line is a record with no cells.
    pub fn advance(&mut self) -> Result<bool> {
        self.line = self.next_line;
        self.next_line += 1;
        self.cells = 0;
        if self.after_cr && self.peek()? == Some(b'\n') {
            self.input.consume(1);
        }
        match self.peek()? {
            None => return Ok(false),
            Some(end @ (b'\r' | b'\n')) => {
                self.input.consume(1);
                self.after_cr = end == b'\r';
            }
            Some(_) => self.parse_record()?,
        }
        Ok(true)
    }

    pub fn line(&self) -> u64 {
        self.line
    }

    pub fn ends(&self) -> &[usize] {
        &self.ends[..self.cells]
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes[..self.ends().last().copied().unwrap_or(0)]
    }

    pub fn cells(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].iter().chain(self.ends());
        starts.zip(self.ends()).map(|(&start, &end)| &self.bytes[start..end])
    }

    pub fn is_blank(&self) -> bool {
        self.bytes().iter().all(u8::is_ascii_whitespace)
    }

    fn peek(&mut self) -> io::Result<Option<u8>> {
        Ok(self.input.fill_buf()?.first().copied())
    }

    fn parse_record(&mut self) -> Result<()> {
        let line_feeds_before = self.parser.line();
        let mut length = 0;
        loop {
            let buffered = self.input.fill_buf()?;
            // Only an open quote keeps a line end from closing the last record.
            let at_end = buffered.is_empty();
            let input = if at_end { b"\n" } else { buffered };
            let (result, read, written, ended) = self.parser.read_record(
                input,
                &mut self.bytes[length..],
                &mut self.ends[self.cells..],
            );
            let last_read = input[..read].last().copied();
            self.input.consume(if at_end { 0 } else { read });
            length += written;
            self.cells += ended;
            match result {
                ReadRecordResult::InputEmpty if at_end => bail!("a quote is never closed"),
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => grow(&mut self.bytes)?,
                ReadRecordResult::OutputEndsFull => grow(&mut self.ends)?,
                ReadRecordResult::Record | ReadRecordResult::End => {
                    self.after_cr = last_read == Some(b'\r');
                    let line_feeds = self.parser.line() - line_feeds_before;
                    self.next_line = self.line + line_feeds + u64::from(self.after_cr);
                    return Ok(());
                }
            }
        }
    }
}

fn grow<T: Clone + Default>(buffer: &mut Vec<T>) -> Result<()> {
    ensure!(
        buffer.len() < MAX_RECORD,
        "the row is over the limit of {} MiB: is a quote left open?",
        MAX_RECORD >> 20
    );
    buffer.resize(buffer.len() * 2, T::default());
    Ok(())
}
