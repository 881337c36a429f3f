//! libudev's news of devices that come and go.

use super::devices::{self, Action, Device, TAGS};
use super::{Handle, Objects, libudev, string};
use crate::os::descriptors::new_eventfd;
use crate::os::gamepads::node::Node;
use crate::os::gamepads::state;
use crate::os::{Opaque, Text, core, fail};
use std::collections::VecDeque;
use std::ffi::c_int;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;

static MONITORS: Objects<Monitor> = Objects::new();

struct Monitor {
    /// Readable while there is news.
    signal: File,
    news: VecDeque<Device>,
    is_receiving: bool,
    /// For each filter, whether it lets a pad through. One of each kind must, if there are any.
    subsystems: Vec<bool>,
    tags: Vec<bool>,
}

impl Monitor {
    fn new() -> Option<Self> {
        let signal = new_eventfd(0, libc::EFD_SEMAPHORE).ok()?;
        let (news, subsystems, tags) = Default::default();
        Some(Self { signal, news, is_receiving: false, subsystems, tags })
    }

    fn wants_pads(&self) -> bool {
        [&self.subsystems, &self.tags].iter().all(|it| it.is_empty() || it.contains(&true))
    }

    fn start(&mut self) {
        self.is_receiving = true;
        if self.wants_pads() {
            state();
        }
    }

    fn receive(&mut self) -> Handle {
        self.signal.read_exact(&mut [0; 8]).ok();
        self.news.pop_front().map(Device::handle).unwrap_or_else(|| {
            fail(libc::EAGAIN);
            Handle::default()
        })
    }
}

/// Tells each monitor in turn, and lets the thread that this wakes finish.
pub fn announce(node: Node, action: Action) {
    let numbers: Vec<_> = MONITORS.0.lock().keys().copied().collect();
    for number in numbers {
        MONITORS.with(Handle::of(number), |monitor| {
            if monitor.is_receiving && monitor.wants_pads() {
                monitor.news.push_back(Device { node, action });
                monitor.signal.write_all(&1u64.to_ne_bytes()).ok();
            }
        });
        core().settle();
    }
}

stand_ins! {
    #[unsafe(no_mangle)] real = libudev;

    fn udev_monitor_new_from_netlink(context: Opaque, source: Text) -> Handle {
        if !devices::is_ours(context) {
            return real();
        }
        Monitor::new().map(|monitor| MONITORS.add(monitor)).unwrap_or_default()
    }

    fn udev_monitor_ref(handle: Handle) -> Handle {
        MONITORS.retain(handle).unwrap_or_else(real)
    }

    fn udev_monitor_unref(handle: Handle) -> Handle {
        MONITORS.release(handle).unwrap_or_else(real)
    }

    fn udev_monitor_filter_add_match_subsystem_devtype(handle: Handle, subsystem: Text, kind: Text) -> c_int {
        let is_input = subsystem.bytes() == b"input" && kind.get().is_none();
        MONITORS.change(handle, |it| it.subsystems.push(is_input)).unwrap_or_else(real)
    }

    fn udev_monitor_filter_add_match_tag(handle: Handle, tag: Text) -> c_int {
        MONITORS.change(handle, |it| it.tags.push(TAGS.contains(&&*string(tag)))).unwrap_or_else(real)
    }

    fn udev_monitor_filter_remove(handle: Handle) -> c_int {
        MONITORS.change(handle, |it| (it.subsystems, it.tags) = Default::default()).unwrap_or_else(real)
    }

    fn udev_monitor_enable_receiving | udev_monitor_filter_update(handle: Handle) -> c_int {
        MONITORS.change(handle, Monitor::start).unwrap_or_else(real)
    }

    fn udev_monitor_set_receive_buffer_size(handle: Handle, bytes: c_int) -> c_int {
        handle.number().map_or_else(real, |_| 0)
    }

    fn udev_monitor_get_fd(handle: Handle) -> c_int {
        MONITORS.with(handle, |it| it.signal.as_raw_fd()).unwrap_or_else(real)
    }

    fn udev_monitor_receive_device(handle: Handle) -> Handle {
        MONITORS.with(handle, Monitor::receive).unwrap_or_else(real)
    }
}
