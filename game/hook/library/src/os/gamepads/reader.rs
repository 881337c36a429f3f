//! A pad's file that the game has open. It is a pipe, so every way to wait for it works.

use super::model;
use super::node::{Kind, Node};
use super::tree::{Identity, identity};
use crate::os::core;
use retake_hook_core::input::pads::Pad;
use std::ffi::c_int;
use std::fs::File;
use std::io::{self, Write};
use std::os::fd::{AsRawFd, OwnedFd};

/// What any pipe has room for.
const MOST_UNREAD: usize = 4096;

pub struct Reader {
    pub node: Node,
    pub file: Identity,
    /// None once the pad has been pulled out.
    pub pipe: Option<File>,
    /// Whether its events are stamped by the monotonic clock, and not by the wall's.
    pub is_monotonic: bool,
    told: Option<Pad>,
}

impl Reader {
    /// Gives the game's end too.
    pub fn new(node: Node, pad: &Pad) -> io::Result<(Self, OwnedFd)> {
        let (games_end, ours) = io::pipe()?;
        let pipe = File::from(OwnedFd::from(ours));
        let file = identity(&pipe)?;
        let mut reader = Self { node, file, pipe: Some(pipe), is_monotonic: false, told: None };
        reader.catch_up(pad);
        Ok((reader, games_end.into()))
    }

    /// Tells the game what has changed, and says whether there was anything. A game that has stopped
    /// reading is told the sum of the changes when it reads again.
    pub fn catch_up(&mut self, pad: &Pad) -> bool {
        let clock = &core().clock;
        let time = if self.is_monotonic { clock.monotonic() } else { clock.wall() };
        let events = match self.node.kind {
            Kind::Joystick => model::joystick_events(self.told.as_ref(), pad, clock.monotonic()),
            _ => model::events(self.told.get_or_insert(*pad), pad, time),
        };
        let Some(pipe) = self.pipe.as_mut().filter(|_| !events.is_empty()) else { return false };
        let is_sent = unread(pipe) + events.len() <= MOST_UNREAD && pipe.write_all(&events).is_ok();
        if is_sent {
            self.told = Some(*pad);
        }
        is_sent
    }

    /// Whether the game has closed it. A write would then raise a signal.
    pub fn is_closed(&self) -> bool {
        self.pipe.as_ref().is_some_and(|pipe| {
            let mut file = libc::pollfd { fd: pipe.as_raw_fd(), events: 0, revents: 0 };
            // SAFETY: the list has one file.
            unsafe { libc::poll(&raw mut file, 1, 0) > 0 }
        })
    }
}

fn unread(pipe: &File) -> usize {
    let mut count: c_int = 0;
    // SAFETY: the answer has a place to go.
    unsafe { libc::ioctl(pipe.as_raw_fd(), libc::FIONREAD, &raw mut count) };
    count as usize
}
