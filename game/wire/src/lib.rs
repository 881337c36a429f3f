//! The protocol between a game and its host, which the hook and the SDK both speak.
//!
//! The host makes a private folder and names it in [`FOLDER_VARIABLE`]. A game reads its
//! [`Settings`] there, connects to the socket beside them and says [`Hello`]. From then on the
//! host sends [`Order`]s some frames ahead and the game sends [`Report`]s back, so that neither
//! waits for the other on every frame. A frame goes like this:
//!
//! 1. The game reads orders up to an [`Order::Step`]: [`Link::next_frame`].
//! 2. In live play it reports the player's input, as events.
//! 3. It reports [`Report::Begin`] and [commits](Link::commit), so a crash in the step loses no
//!    input.
//! 4. It steps, and reports what came of it, then [`Report::End`].
//! 5. It answers each [`Order::Draw`] with a picture, in order, now or a few frames later.
//!
//! This crate is internal to Retake. Its interface may change in any release; the bytes on the wire
//! may not.

mod codec;
mod desktop;
mod folder;
mod hand_over;
mod link;
#[cfg(windows)]
mod loopback;
mod mapping;
mod messages;
mod pacer;
mod pictures;
mod profile;
mod redraw;
mod report_file;
mod spool;

pub use codec::{Codec, MAX_MESSAGE_BYTES, read_message, read_report, write_message};
pub use desktop::{CursorImage, FromDesktop, ToDesktop};
pub use folder::{FOLDER_VARIABLE, Folder, ROLE_VARIABLE, Role};
pub use hand_over::HandOver;
pub use link::{FrameOrders, Link};
#[cfg(windows)]
pub use loopback::{Listener, Stream};
pub use messages::{Hello, Integration, Notice, NoticeKind, Order, ProfileRow, Report, Settings};
pub use pacer::{Pace, Pacer};
pub use pictures::{PICTURE_SLOTS, PictureSlots};
pub use profile::Yardstick;
pub use redraw::{Redraw, Scale, Way};
pub use report_file::{MAX_LINES_BYTES, REPORT_VARIABLE, TWEAKS_VARIABLE};
pub use retake_events::{Channels, Layout};
pub use spool::Spool;
#[cfg(unix)]
pub use std::os::unix::net::{UnixListener as Listener, UnixStream as Stream};

/// The version of the protocol. A host serves every version up to its own.
pub const PROTOCOL: u16 = 1;
