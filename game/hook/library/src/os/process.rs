//! Whether the hook acts in this process and on whose calls, and the core's view of the process.

use super::modules::{self, Caller, Owner};
use super::probe::Probe;
use retake_events::Layout;
use retake_hook_core::Core;
use retake_hook_core::backend::{Host, Os, ThreadProbe};
use retake_hook_core::thread::{self, Behalf, Role};
use retake_wire::{Folder, FrameOrders, Hello, Integration, Link, PROTOCOL, Report};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;
use std::{env, io, ptr};

static CORE: OnceLock<Core> = OnceLock::new();
static FOLDER: OnceLock<Folder> = OnceLock::new();
static FORKED: AtomicBool = AtomicBool::new(false);
static STARTED: AtomicBool = AtomicBool::new(false);
static ACTIVE: AtomicBool = AtomicBool::new(false);

/// Reads the host's settings, once. With no host, or in a game that has the SDK, every stand-in only
/// passes its call on.
pub fn start() {
    if STARTED.swap(true, Relaxed)
        || retake_wire::Role::from_environment().is_some()
        || modules::any(|module| module.owner() == Owner::SdkGame)
    {
        return;
    }
    let Some(folder) = Folder::from_environment() else { return };
    let Some(core) = folder.settings().ok().and_then(|it| Core::new(it, Linux)) else {
        return;
    };
    FOLDER.get_or_init(|| folder);
    let rules = CORE.get_or_init(|| core).rules;
    thread::assume(Role::Main);
    // SAFETY: `forked` only stores flags, which is safe in the child of a fork.
    unsafe { libc::pthread_atfork(None, None, Some(forked)) };
    if rules.own_heap {
        super::heap::start();
    }
    if rules.every_wait {
        super::system_calls::start();
    }
    ACTIVE.store(true, Relaxed);
}

/// Leaves this process in the real world from now on.
fn retire() {
    ACTIVE.store(false, Relaxed);
}

extern "C" fn forked() {
    FORKED.fetch_or(ACTIVE.load(Relaxed), Relaxed);
    retire();
}

/// The core, also in a copy of the game that `fork` made, which is otherwise in the real world.
pub fn game_or_its_fork() -> Option<&'static Core> {
    CORE.get().filter(|_| ACTIVE.load(Relaxed) || FORKED.load(Relaxed))
}

/// The host's folder, for code that runs only once the hook has been active.
pub fn folder() -> &'static Folder {
    FOLDER.get().expect("the hook has started")
}

/// Ends the process, which cannot go on, and says why.
pub fn die(why: impl std::fmt::Display) -> ! {
    eprintln!("retake: {why}");
    // SAFETY: this takes no pointer.
    unsafe { libc::_exit(2) }
}

/// The core, if the hook acts in this process.
pub fn active() -> Option<&'static Core> {
    CORE.get().filter(|_| ACTIVE.load(Relaxed))
}

/// The core, for code that runs only once the hook has been active.
pub fn core() -> &'static Core {
    CORE.get().expect("the hook has started")
}

/// Whether the calling thread is the main one or one that the game started.
pub fn is_games_thread() -> bool {
    ACTIVE.load(Relaxed) && thread::role() != Role::Foreign
}

/// Whether a call of something that drivers do not use, such as OpenGL, is the game's.
pub fn may_be_game() -> bool {
    is_games_thread() && thread::behalf() != Behalf::System
}

/// Whether a call is to find the hook's sound devices and gamepads, and none of the machine's.
pub fn has_private_devices() -> bool {
    may_be_game() && core().rules.private_devices
}

/// Whether a call of libc is the game's.
pub fn is_game(caller: Caller) -> bool {
    may_be_game()
        && match caller.owner() {
            Owner::Game | Owner::Shared => true,
            Owner::Driver | Owner::Client | Owner::System => thread::behalf() == Behalf::Game,
            Owner::Hook => false,
            Owner::SdkGame => {
                retire();
                false
            }
        }
}

struct Linux;

impl Os for Linux {
    fn connect(&self) -> Box<dyn Host> {
        extern "C" fn quit() {
            active().inspect(|core| core.quit());
        }
        let link = Link::connect(folder(), hello()).unwrap_or_else(|error| {
            die(format_args!(
                "a second process wants to be the game, which only one can be ({error})"
            ))
        });
        // SAFETY: the hook is never unloaded, so `quit` will still be there.
        unsafe { libc::atexit(quit) };
        Box::new(Connected(link))
    }

    fn exit(&self) -> ! {
        // SAFETY: null means every stream.
        unsafe {
            libc::fflush(ptr::null_mut());
            libc::_exit(0)
        }
    }

    fn children_have_run(&self) -> bool {
        super::children::have_run()
    }

    fn main_is_blocked(&self) -> bool {
        const WHILE: Duration = Duration::from_millis(100);
        let Some(process) = Probe::of_this_process() else { return false };
        let before = process.cpu_time();
        std::thread::sleep(WHILE);
        process.is_blocked() == Some(true) && process.cpu_time() - before < WHILE / 20
    }
}

fn hello() -> Hello {
    let executable = env::current_exe().unwrap_or_default();
    Hello {
        protocol: PROTOCOL,
        integration: Integration::Hook,
        name: executable.file_name().unwrap_or_default().to_string_lossy().into(),
        version: "".into(),
        executable: executable.to_string_lossy().into(),
        buttons: Vec::new(),
        axes: Vec::new(),
        tweaks: Vec::new(),
        options: Vec::new(),
        snapshots: false,
    }
}

struct Connected(Link);

impl Host for Connected {
    fn next_frame(&mut self, orders: &mut FrameOrders) -> io::Result<bool> {
        self.0.next_frame(orders)
    }

    fn report(&mut self, report: &Report) {
        self.0.report(report);
    }

    fn send_picture(&mut self, layout: Layout, pixels: &[u8]) -> io::Result<()> {
        self.0.send_picture(layout, |slot| slot.copy_from_slice(pixels))
    }

    fn commit(&mut self) -> io::Result<()> {
        self.0.commit()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
