//! The game's end of the way to the player's window, in live play.

use super::manager::Manager;
use super::pictures::Pictures;
use super::pointer::Pointer;
use super::server::{Result, Server};
use crate::os::{self, core};
use retake_events::{Channels, Event, Layout, MouseMove, SampleRate, Size};
use retake_wire::{CursorImage, FromDesktop, NoticeKind, PICTURE_SLOTS, PictureSlots, ToDesktop};
use retake_wire::{read_message, write_message};
use std::io::{BufRead, BufReader, Write};
use std::mem::replace;
use std::os::unix::net::UnixStream;

pub struct Player {
    stream: BufReader<UnixStream>,
    slots: PictureSlots,
    free_slots: usize,
    /// What the window has been told.
    title: String,
    size: Option<(Size, bool)>,
    cursor: Option<CursorImage>,
    is_captured: bool,
    picture: Option<u64>,
}

impl Player {
    /// This has the host start the window's process, which says what is wrong if it cannot go on.
    pub fn connect() -> Self {
        let ready = UnixStream::connect(os::folder().desktop_socket())
            .map(BufReader::new)
            .ok()
            .and_then(|mut stream| {
                let first = read_message(&mut stream, &mut Vec::new()).ok()?;
                (first == Some(FromDesktop::Ready)).then_some(stream)
            });
        Self {
            stream: ready.unwrap_or_else(|| os::die("the window that you play in did not open")),
            slots: PictureSlots::new(os::folder().desktop()),
            free_slots: PICTURE_SLOTS,
            title: String::new(),
            size: None,
            cursor: None,
            is_captured: false,
            picture: None,
        }
    }

    /// What the player has done since the last frame.
    pub fn poll(&mut self) -> Vec<Event> {
        let mut events = Vec::new();
        while self.has_message() {
            match (read_message(&mut self.stream, &mut Vec::new()), events.last_mut()) {
                (
                    Ok(Some(FromDesktop::Event(Event::MouseMove(next)))),
                    Some(Event::MouseMove(last)),
                ) => {
                    *last = MouseMove { dx: last.dx + next.dx, dy: last.dy + next.dy, ..next };
                }
                (Ok(Some(FromDesktop::Event(event))), _) => events.push(event),
                (Ok(Some(FromDesktop::Release)), _) => self.free_slots += 1,
                (Ok(Some(FromDesktop::Refresh(hertz))), _) => {
                    core().pictures.note_refresh_rate(hertz)
                }
                (Ok(Some(FromDesktop::Notice(text))), _) => {
                    core().outbox.notice(NoticeKind::Other, &text)
                }
                // Nobody can play on. The take ends as if the game had been killed.
                _ => {
                    eprintln!(
                        "retake: the window that you play in has crashed, so the take ends here"
                    );
                    // SAFETY: this takes no pointer.
                    unsafe { libc::raise(libc::SIGKILL) };
                }
            }
        }
        events
    }

    fn has_message(&mut self) -> bool {
        self.stream.get_ref().set_nonblocking(true).ok();
        let would_block =
            self.stream.fill_buf().is_err_and(|it| it.kind() == std::io::ErrorKind::WouldBlock);
        self.stream.get_ref().set_nonblocking(false).ok();
        !would_block
    }

    /// A window that has gone is noticed by the next [`poll`](Self::poll).
    fn send(&mut self, message: &ToDesktop) {
        let mut bytes = Vec::new();
        write_message(message, &mut bytes);
        self.stream.get_mut().write_all(&bytes).ok();
    }

    pub fn play(&mut self, rate: SampleRate, samples: &[f32]) {
        self.send(&ToDesktop::Samples(rate, samples.into()));
    }

    pub fn show_window(&mut self, manager: &Manager) {
        if self.title != manager.title {
            self.title.clone_from(&manager.title);
            self.send(&ToDesktop::Title(manager.title.as_str().into()));
        }
        let size = manager.games_own_size().map(|size| (size, manager.is_resizable));
        if let Some((size, is_resizable)) = size.filter(|_| replace(&mut self.size, size) != size) {
            self.send(&ToDesktop::Size(size, is_resizable));
        }
    }

    pub fn show_mouse(&mut self, pointer: &Pointer) {
        if self.cursor != pointer.cursor {
            self.cursor.clone_from(&pointer.cursor);
            self.send(&ToDesktop::Cursor(pointer.cursor.clone()));
        }
        let is_captured = pointer.is_captured || core().input.lock().mouse.relative;
        if replace(&mut self.is_captured, is_captured) != is_captured {
            self.send(&ToDesktop::Capture(is_captured));
        }
    }

    /// A window that is behind misses pictures, and the game does not wait for it.
    pub fn show_picture(
        &mut self,
        server: &Server,
        pictures: &mut Pictures,
        size: Size,
    ) -> Result<()> {
        if self.free_slots > 0 && self.picture.replace(pictures.version) != self.picture {
            let layout = Layout::packed(size, Channels::Bgra);
            self.slots.next(&layout)?.copy_from_slice(pictures.read(server, size)?);
            self.free_slots -= 1;
            self.send(&ToDesktop::Picture(layout));
        }
        Ok(())
    }
}
