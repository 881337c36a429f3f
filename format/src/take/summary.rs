//! What can be known of a take without decoding its events.

use super::chunk::ENDING;
use super::reader::{open, read_ending};
use super::{Ending, Header, TakeError};
use crate::Frame;
use std::io::{Read, Seek};

/// A take's header, length and ending.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Summary {
    /// The header.
    pub header: Header,
    /// How many frames it holds whole.
    pub frames: Frame,
    /// How the run ended, unless the take was cut short.
    pub ending: Option<Ending>,
}

impl Summary {
    /// Steps from chunk to chunk. Damage within the events goes unseen.
    pub fn read(from: impl Read + Seek) -> Result<Self, TakeError> {
        let (mut chunks, header) = open(from)?;
        let mut summary = Self { header, frames: Frame(0), ending: None };
        while let Some(head) = chunks.head()? {
            let whole = if head.tag == ENDING {
                summary.ending = read_ending(&mut chunks, &head)?;
                chunks.expect_end()?;
                summary.ending.is_some()
            } else {
                chunks.skip(&head)?
            };
            if whole {
                summary.frames = head.frames;
            }
        }
        Ok(summary)
    }
}
