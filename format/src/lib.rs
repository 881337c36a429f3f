//! The take: a frame-indexed log of what went into a game and what came out.
//!
//! A [`TakeWriter`] writes one, and a [`TakeReader`] gives its events back in order. The
//! [`stream`] module has the raw frames that a replay makes of it.
//!
//! ```
//! use retake_format::{Ending, Event, Frame, Header, Marker, Rate, TakeReader, TakeWriter};
//!
//! let boss = Event::Marker(Marker { name: "boss".into() });
//! let mut writer = TakeWriter::new(Vec::new(), &Header::new(Rate::default(), 7))?;
//! writer.write(Frame(90), &boss)?;
//! let take = writer.finish(&Ending::new(Frame(600)))?;
//!
//! let events: Vec<_> = TakeReader::new(take.as_slice())?.collect::<Result<_, _>>()?;
//! assert_eq!(events, [(Frame(90), boss)]);
//! # Ok::<(), retake_format::TakeError>(())
//! ```

mod desync;
mod hash;
#[cfg(feature = "text")]
pub mod jsonl;
#[cfg(feature = "text")]
#[doc(hidden)]
pub mod report_line;
#[cfg(feature = "text")]
#[doc(hidden)]
pub mod script;
pub mod stream;
mod take;

pub use desync::{Desync, Difference};
pub use hash::{content_hash, file_hash};
pub use retake_events::*;
pub use take::{
    Damage, Ending, Exit, GameIdentity, Header, Summary, TakeError, TakeReader, TakeWriter,
    is_take, repack,
};
