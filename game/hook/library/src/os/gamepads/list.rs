//! `/proc/bus/input/devices`. It reads as a file, but a wait for it ends once for each change.

use super::STATE;
use super::model::{ID, NAME};
use super::node::{Kind, Node};
use crate::os::descriptors::new_eventfd;
use retake_hook_core::Lock;
use retake_hook_core::thread::as_system;
use std::collections::BTreeMap;
use std::ffi::c_int;
use std::fs::File;
use std::io::{Read, Write};
use std::os::fd::AsRawFd;

pub const PATH: &str = "/proc/bus/input/devices";

/// The game's descriptors for it. One that it has waited for has become a copy of an eventfd.
static OPEN: Lock<BTreeMap<c_int, Option<File>>> = Lock::new(BTreeMap::new());

pub fn text(nodes: impl Iterator<Item = Node>) -> String {
    let [bus, vendor, product, version] = ID;
    let describe = |node: Node| {
        let [input, event, joystick] = Node::all_of(node.pad);
        let bits = input.attributes().into_iter().filter_map(|(name, value)| {
            Some(format!("B: {}={value}\n", name.strip_prefix("capabilities/")?.to_uppercase()))
        });
        format!(
            "I: Bus={bus:04x} Vendor={vendor:04x} Product={product:04x} Version={version:04x}\n\
             N: Name=\"{NAME}\"\nP: Phys={}\nS: Sysfs={}\nU: Uniq=\nH: Handlers={} {} \n{}\n",
            node.place(),
            input.folder(),
            event.name(),
            joystick.name(),
            String::from_iter(bits)
        )
    };
    nodes.filter(|node| node.kind == Kind::Event).map(describe).collect()
}

pub fn note_opened(file: c_int) {
    OPEN.lock().insert(file, None);
}

/// Ends the waits for it.
pub fn note_change() {
    OPEN.lock().values().flatten().for_each(|mut signal| _ = signal.write(&1u64.to_ne_bytes()));
}

/// Makes a wait for some files, of which this may be one.
pub fn around_wait<T>(files: &[libc::pollfd], wait: impl FnOnce() -> T) -> T {
    let each = |work: fn(c_int, &mut Option<File>)| {
        if STATE.get().is_some() {
            let mut open = OPEN.lock();
            let awaited = open.iter_mut().filter(|it| files.iter().any(|file| file.fd == *it.0));
            awaited.for_each(|(&file, signal)| as_system(|| work(file, signal)));
        }
    };
    each(|file, signal| *signal = signal.take().or_else(|| become_signal(file)));
    let result = wait();
    let drain = |_, signal: &mut Option<File>| _ = signal.as_mut().map(|it| it.read(&mut [0; 8]));
    super::keeping_errno(|| each(drain));
    result
}

/// As in Linux, the first wait ends at once.
fn become_signal(file: c_int) -> Option<File> {
    let path = std::fs::read_link(format!("/proc/self/fd/{file}")).ok()?;
    // The game may have closed it, and opened another.
    path.ends_with(PATH.trim_start_matches('/')).then_some(())?;
    let signal = new_eventfd(1, 0).ok()?;
    // SAFETY: this takes no pointer, and the descriptor that it replaces stands for this list.
    unsafe { libc::dup3(signal.as_raw_fd(), file, libc::O_CLOEXEC) };
    Some(signal)
}
