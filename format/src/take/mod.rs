//! The take as a file. `docs/take-format.md` specifies its bytes.

mod chunk;
mod damage;
mod error;
mod header;
mod lanes;
mod reader;
mod summary;
mod writer;

pub use chunk::is_take;
pub use damage::Damage;
pub use error::TakeError;
pub use header::{Ending, Exit, GameIdentity, Header};
pub use reader::TakeReader;
pub use summary::Summary;
pub use writer::{TakeWriter, repack};

use bincode::Options;

/// How records become bytes. A later version may add fields at the end of one.
fn encoding() -> impl Options + Copy {
    bincode::options().allow_trailing_bytes()
}
