//! The game's pictures, as they are on the server's screen, and their checks.

use super::server::{Result, Server};
use crate::os::core;
use crate::window::route::{Route, route};
use memmap2::Mmap;
use retake_events::{Channels, Event as TakeEvent, Layout, Size};
use retake_hook_core::backend::FrameEnd;
use retake_hook_core::thumbnail;
use retake_wire::{NoticeKind, Way};
use std::fs::File;
use std::os::fd::OwnedFd;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::time::{Duration, Instant};
use x11rb::NONE;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::damage::{ConnectionExt as _, Damage, ReportLevel};
use x11rb::protocol::shm::{ConnectionExt as _, Seg};
use x11rb::protocol::xproto::ImageFormat;
use xxhash_rust::xxh64::xxh64;

/// What the game draws with, which decides how its pictures are checked.
#[derive(Clone, Copy)]
pub enum Source {
    /// X's own requests, which give the same pixels everywhere. Those are hashed.
    X,
    /// Calls that are hashed as they are made, such as OpenGL's.
    HashedCalls,
    /// Vulkan, whose calls say little of what they draw. It gets thumbnails.
    Vulkan,
}

static SOURCE: AtomicU8 = AtomicU8::new(Source::X as u8);

pub fn note_source(source: Source) {
    if SOURCE.load(Relaxed) < source as u8 {
        SOURCE.store(source as u8, Relaxed);
    }
}

/// How the game might be made to draw larger. The first two give it a chance to draw finer text.
pub fn ways() -> &'static [Way] {
    let ways = &[Way::Window, Way::Dpi, Way::OpenGl];
    if SOURCE.load(Relaxed) == Source::HashedCalls as u8 { ways } else { &ways[..2] }
}

pub struct Pictures {
    damage: Damage,
    segment: Seg,
    memory: Mmap,
    /// How far down the screen has changed since a present began, or the last frame ended.
    changed_to: u32,
    /// Counts the changes, so that each user of the picture can tell whether it has the newest.
    pub version: u64,
    read: Option<(u64, Size)>,
    kept: Option<(u64, Size)>,
    hashed: Option<(u64, Size)>,
    last_hash: u64,
    /// The source that the host has been told of.
    told: Option<u8>,
    /// Whether the last present never showed, as when another window covers the game's.
    is_covered: bool,
}

impl Pictures {
    pub fn new(server: &Server) -> Result<Self> {
        let Server { x, root, .. } = server;
        let (damage, segment) = (x.generate_id()?, x.generate_id()?);
        x.damage_query_version(1, 1)?.reply()?;
        x.damage_create(damage, *root, ReportLevel::BOUNDING_BOX)?;
        let bytes = u32::try_from(4 * server.largest.pixels())?;
        let file: OwnedFd = x.shm_create_segment(segment, bytes, false)?.reply()?.shm_fd;
        // SAFETY: only the server writes to it, and only while `read` waits for its answer.
        let memory = unsafe { Mmap::map(&File::from(file)) }?;
        Ok(Self {
            damage,
            segment,
            memory,
            changed_to: 0,
            version: 0,
            read: None,
            kept: None,
            hashed: None,
            last_hash: 0,
            told: None,
            is_covered: false,
        })
    }

    pub fn note(&mut self, event: &Event) {
        if let Event::DamageNotify(it) = event {
            self.changed_to = (i32::from(it.area.y) + i32::from(it.area.height)).max(1) as u32;
            self.version += 1;
        }
    }

    /// Has the server report the next change.
    pub fn expect(&mut self, server: &Server) -> Result<()> {
        if std::mem::take(&mut self.changed_to) > 0 {
            server.x.damage_subtract(self.damage, NONE, NONE)?;
            server.round_trip()?;
        }
        Ok(())
    }

    /// The screen's corner, as rows of BGRA.
    pub fn read(&mut self, server: &Server, size: Size) -> Result<&[u8]> {
        if self.read.replace((self.version, size)) != self.read {
            let (width, height) = (size.width as u16, size.height as u16);
            let format = ImageFormat::Z_PIXMAP.into();
            server
                .x
                .shm_get_image(server.root, 0, 0, width, height, !0, format, self.segment, 0)?
                .reply()?;
        }
        Ok(&self.memory[..4 * size.pixels()])
    }

    pub fn end_frame(&mut self, server: &Server, size: Size, end: FrameEnd) -> Result<()> {
        self.expect(server)?;
        let (now, source) = (Some((self.version, size)), SOURCE.load(Relaxed));
        if self.told.replace(source) != Some(source) {
            let window = if route() == Route::Server { "" } else { "SDL and " };
            let drawing = ["X's own drawing", "OpenGL", "Vulkan"][usize::from(source)];
            let way = format!("{window}a private X server, with {drawing}");
            core().outbox.notice(NoticeKind::WayIn, &way);
        }
        if source == Source::X as u8 && std::mem::replace(&mut self.hashed, now) != now {
            let hash = xxh64(self.read(server, size)?, 0);
            if std::mem::replace(&mut self.last_hash, hash) != hash {
                core().drawn.word(hash);
            }
        }
        if end.ends_second && source == Source::Vulkan as u8 {
            let thumbnail = thumbnail(self.read(server, size)?, size);
            core().outbox.log(TakeEvent::Thumbnail(thumbnail));
        }
        if end.is_drawn && std::mem::replace(&mut self.kept, now) != now {
            let pixels = self.read(server, size)?;
            core()
                .pictures
                .keep(Layout::packed(size, Channels::Bgra), |out| out.copy_from_slice(pixels));
        }
        Ok(())
    }
}

/// The wait for a presented picture to reach the screen.
pub struct PresentWait {
    height: u32,
    start: Instant,
}

impl PresentWait {
    /// For a picture that does not come, and for the rest of one that has come in part.
    const PATIENCE: Duration = Duration::from_secs(3);
    const SHORT_PATIENCE: Duration = Duration::from_millis(30);

    pub fn new(window: Size) -> Self {
        Self { height: window.height, start: Instant::now() }
    }

    pub fn goes_on(&mut self, pictures: &mut Pictures) -> bool {
        if pictures.changed_to == 0 {
            pictures.is_covered |= self.start.elapsed() > Self::PATIENCE;
            return !pictures.is_covered;
        }
        pictures.is_covered = false;
        pictures.changed_to < self.height && self.start.elapsed() < Self::SHORT_PATIENCE
    }

    pub fn nap(&self) {
        std::thread::sleep((self.start.elapsed() / 8).max(Duration::from_micros(50)));
    }
}
