//! The take's gamepads as Linux shows real ones: in `/dev/input`, in sysfs and through libudev. The
//! game finds these in place of the machine's own. Nothing is made until it first looks.

pub mod list;
mod model;
mod node;
mod reader;
pub mod requests;
mod tree;
pub mod udev;

pub use tree::FOLDERS;

use super::descriptors::{self, mark};
use super::{cannot_write, core, fail, folder, keeping_errno, modules};
use node::Node;
use reader::Reader;
use retake_hook_core::input::pads::Pad;
use retake_hook_core::thread::as_system;
use retake_hook_core::{Lock, backend};
use std::ffi::c_int;
use std::io;
use std::os::fd::AsRawFd;
use std::path::PathBuf;
use std::sync::OnceLock;
use tree::Tree;

static STATE: OnceLock<Lock<State>> = OnceLock::new();

struct State {
    tree: Tree,
    readers: Vec<Reader>,
}

fn checked<T>(result: io::Result<T>) -> T {
    result.unwrap_or_else(|error| cannot_write("the virtual gamepads' files", error))
}

/// Makes the files, if this is the game's first look.
fn state() -> &'static Lock<State> {
    STATE.get_or_init(|| {
        // A game may look only once, before it has a window. A script that looks is not the game.
        if modules::any(|it| it.is_named(&["libX11.", "libxcb.", "libSDL"])) {
            core().plug_in_first_pads();
        }
        core().backends.devices.register(&Gamepads);
        let mut tree = checked(as_system(|| Tree::new(&folder().devices(std::process::id()))));
        for node in connected().iter().flat_map(|pad| Node::all_of(pad.number)) {
            checked(as_system(|| tree.add(node)));
        }
        Lock::new(State { tree, readers: Vec::new() })
    })
}

fn connected() -> Vec<Pad> {
    core().pads.lock().connected.clone()
}

fn pad_of(node: Node) -> Option<Pad> {
    connected().into_iter().find(|pad| pad.number == node.pad)
}

fn nodes() -> Vec<Node> {
    state().lock().tree.nodes.iter().map(|known| known.0).collect()
}

/// The folder that stands for the root, for the paths in [`FOLDERS`].
pub fn root() -> PathBuf {
    state().lock().tree.root.clone()
}

/// The same, if the game has looked for pads.
pub fn root_if_made() -> Option<PathBuf> {
    STATE.get().map(|_| root())
}

fn status_of(file: c_int) -> Option<libc::stat> {
    // SAFETY: all zeros is a status, and the answer has a place to go.
    unsafe {
        let mut status = std::mem::zeroed();
        (libc::fstat(file, &raw mut status) == 0).then_some(status)
    }
}

/// Works on what a descriptor reads, if that is a pad, and on the pad if it is still plugged in.
fn with_reader<T>(file: c_int, work: impl FnOnce(&mut Reader, Option<&Pad>) -> T) -> Option<T> {
    let (state, status) = (STATE.get()?, status_of(file)?);
    let mut state = state.lock();
    let reader = state.readers.iter_mut().find(|it| it.file == (status.st_dev, status.st_ino))?;
    let pad = pad_of(reader.node).filter(|_| reader.pipe.is_some());
    Some(work(reader, pad.as_ref()))
}

/// Makes a descriptor that the game has just opened read a pad, if its file stands for one. Gives
/// `false` if it is one of the machine's own input devices, reached by a path that was not foreseen.
pub fn adopt(file: c_int) -> bool {
    let Some(status) = status_of(file) else { return true };
    let Some(mut state) = STATE.get().map(Lock::lock) else { return !node::is_real(&status) };
    if as_system(|| state.tree.is_list((status.st_dev, status.st_ino))) {
        list::note_opened(file);
    }
    let node = state.tree.node_of((status.st_dev, status.st_ino));
    let Some((node, pad)) = node.zip(node.and_then(pad_of)) else { return !node::is_real(&status) };
    let Ok((reader, pipe)) = Reader::new(node, &pad) else { return false };
    // SAFETY: these take no pointer, and the game has not seen the descriptor yet.
    unsafe {
        let (flags, on_exec) = (libc::fcntl(file, libc::F_GETFL), libc::fcntl(file, libc::F_GETFD));
        libc::dup2(pipe.as_raw_fd(), file);
        libc::fcntl(file, libc::F_SETFL, flags & libc::O_NONBLOCK);
        libc::fcntl(file, libc::F_SETFD, on_exec);
    }
    mark(file, descriptors::Kind::Wakeup);
    state.readers.retain(|reader| !reader.is_closed());
    state.readers.push(reader);
    true
}

/// The number of the device that a file stands for, if it does.
pub fn device_number(device: u64, inode: u64) -> Option<libc::dev_t> {
    let state = STATE.get()?.lock();
    let reader = state.readers.iter().find(|reader| reader.file == (device, inode));
    reader.map(|reader| reader.node).or(state.tree.node_of((device, inode)))?.number()
}

/// What a read gives. A pipe ends where a device that has been pulled out fails.
pub fn after_read(file: c_int, count: isize) -> isize {
    let is_gone = || with_reader(file, |reader, _| reader.pipe.is_none()) == Some(true);
    let fails = count == 0 && super::may_be_game() && keeping_errno(is_gone);
    if fails { fail(libc::ENODEV) as isize } else { count }
}

/// Makes a change that may wake one of the game's threads, and lets that finish before the next.
fn step(change: impl FnOnce(&mut State) -> io::Result<()>) {
    checked(change(&mut state().lock()));
    core().settle();
}

fn announce(node: Node, action: udev::Action) {
    list::note_change();
    core().settle();
    udev::announce(node, action);
}

fn plug_in(node: Node) {
    step(|state| state.tree.add(node));
    step(|state| state.tree.permit(node));
    announce(node, udev::Action::Add);
}

fn pull_out(node: Node) {
    step(|state| {
        state.readers.iter_mut().filter(|it| it.node == node).for_each(|it| it.pipe = None);
        Ok(())
    });
    step(|state| state.tree.remove(node));
    announce(node, udev::Action::Remove);
}

struct Gamepads;

impl backend::Devices for Gamepads {
    fn show_pads(&self) {
        as_system(|| {
            let shown = nodes();
            shown.iter().rev().filter(|&&node| pad_of(node).is_none()).for_each(|&it| pull_out(it));
            let all = connected().into_iter().flat_map(|pad| Node::all_of(pad.number));
            all.filter(|node| !shown.contains(node)).for_each(plug_in);
            while tell_a_reader() {
                core().settle();
            }
        });
    }
}

/// Brings one reader up to date, unless they all are.
fn tell_a_reader() -> bool {
    let readers = &mut state().lock().readers;
    readers.retain(|reader| !reader.is_closed());
    readers.iter_mut().any(|reader| pad_of(reader.node).is_some_and(|pad| reader.catch_up(&pad)))
}
