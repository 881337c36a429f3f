//! Whether the hook acts in this process and on whose calls, and the core's view of the process.

use super::modules::{self, Caller, Owner};
use super::probe::Probe;
use super::{debugger, environment, heap, own_values, private_files, restarts};
use retake_events::Layout;
use retake_hook_core::Core;
use retake_hook_core::backend::{Host, Os, ThreadProbe};
use retake_hook_core::thread::{self, Behalf, Role};
use retake_wire::{Folder, FrameOrders, Hello, Link, Report};
use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::time::Duration;
use std::{env, io, ptr};

static CORE: OnceLock<Core> = OnceLock::new();
static FOLDER: OnceLock<Folder> = OnceLock::new();
static FORKED: AtomicBool = AtomicBool::new(false);
static STARTED: AtomicBool = AtomicBool::new(false);
static ACTIVE: AtomicBool = AtomicBool::new(false);
static CONNECTED: AtomicBool = AtomicBool::new(false);
static IS_GAME: AtomicBool = AtomicBool::new(false);
/// During a fork, the parent's number if the child may become the game in its place, or else zero.
static LAUNCHER: AtomicU32 = AtomicU32::new(0);

thread_local! {
    static IS_FORWARDED: Cell<bool> = const { Cell::new(false) };
}

/// Reads the host's settings, once. With no host, in a debugger or in a game that has the SDK, every
/// stand-in only passes its call on.
pub fn start() {
    if STARTED.swap(true, Relaxed)
        || retake_wire::Role::from_environment().is_some()
        || debugger::is_this_process()
        || modules::any(|module| module.owner() == Owner::SdkGame)
    {
        // A launcher may have pinned the paths that such a game is given.
        let is_pinned = restarts::is_in_environment();
        Folder::from_environment()
            .filter(|_| is_pinned)
            .map(|it| environment::open_run_folder(&it));
        return;
    }
    let Some(folder) = Folder::from_environment() else { return };
    let Some(core) = folder.settings().ok().and_then(|it| Core::new(it, Linux)) else {
        return;
    };
    FOLDER.get_or_init(|| folder);
    let rules = CORE.get_or_init(|| core).rules;
    thread::assume(Role::Main);
    // SAFETY: in the child, `forked` only stores flags. It does more only if the parent had no worker,
    // which might have held a lock.
    unsafe { libc::pthread_atfork(Some(forking), None, Some(forked)) };
    if rules.private_writes {
        private_files::start();
    }
    if rules.pinned_world {
        environment::pin(self::folder());
        super::entropy::seed_loaders_bytes();
        super::qt::forgo_rdrand();
    }
    if rules.restarts {
        restarts::start();
    }
    if rules.pinned_memory {
        super::python::start();
    }
    if rules.own_heap {
        heap::start();
    }
    if rules.every_wait {
        super::system_calls::start();
    }
    super::cpu_clocks::start();
    ACTIVE.store(true, Relaxed);
}

/// Leaves this process in the real world from now on.
fn retire() {
    ACTIVE.store(false, Relaxed);
}

extern "C" fn forking() {
    let is_launcher = active().is_some_and(|core| {
        core.rules.restarts && thread::is_main() && !is_connected() && !core.workers.any()
    });
    LAUNCHER.store(if is_launcher { std::process::id() } else { 0 }, Relaxed);
}

extern "C" fn forked() {
    let launcher = LAUNCHER.load(Relaxed);
    if launcher != 0 && thread::as_system(|| restarts::parent_quits(launcher)) {
        super::cpu_clocks::start();
        return super::system_calls::trap_this_thread();
    }
    FORKED.fetch_or(ACTIVE.load(Relaxed), Relaxed);
    retire();
}

/// The core, also in a copy of the game that `fork` made, which is otherwise in the real world.
pub fn game_or_its_fork() -> Option<&'static Core> {
    CORE.get().filter(|_| ACTIVE.load(Relaxed) || FORKED.load(Relaxed))
}

/// Whether this process has joined the host.
pub fn is_connected() -> bool {
    CONNECTED.load(Relaxed)
}

/// Whether this process is the game, as far as can be told yet, and not a shell or another launcher.
/// An interpreter becomes the game when it loads a library for windows.
pub fn is_game_process() -> bool {
    const WINDOWS: [&str; 3] = ["libX11.", "libSDL", "libxcb."];
    static WILL_LOAD_ONE: OnceLock<bool> = OnceLock::new();
    let names_one = || {
        let mut answer = false;
        // The executable is the first module.
        modules::any(|it| {
            answer = WINDOWS.iter().any(|name| it.holds(name.as_bytes()));
            true
        });
        answer
    };
    if !IS_GAME.load(Relaxed)
        && active().is_some()
        && (is_connected()
            || modules::any(|it| it.is_named(&WINDOWS))
            || *WILL_LOAD_ONE.get_or_init(names_one))
    {
        static DECLARED: std::sync::Once = std::sync::Once::new();
        DECLARED.call_once(|| private_files::quietly(private_files::declare_places));
        restarts::pass_on_clock();
        IS_GAME.store(true, Relaxed);
    }
    IS_GAME.load(Relaxed)
}

/// Makes one call of libc that its stand-in is to take for the game's.
pub fn as_game<T>(call: impl FnOnce() -> T) -> T {
    IS_FORWARDED.set(true);
    let result = call();
    IS_FORWARDED.set(false);
    result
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

/// The same, for want of one of the hook's own files.
pub fn cannot_write(what: &str, error: io::Error) -> ! {
    die(format_args!(
        "cannot write {what} in the temporary folder: {error}. Make room there, or set TMPDIR to \
         another folder"
    ))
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
            Owner::Hook => IS_FORWARDED.take(),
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
        let link = restarts::connect(hello()).unwrap_or_else(|error| {
            die(format_args!(
                "a second process of the game has opened a window or a sound device, and Retake can \
                 follow only one at a time ({error}). Run the game's own program, without its launcher"
            ))
        });
        CONNECTED.store(true, Relaxed);
        is_game_process();
        heap::start_afresh();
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
        process.is_blocked() == Some(true)
            && process.cpu_time() - before < WHILE / 20
            && !debugger::is_at_prompt()
    }

    fn take_lines(&self) -> Vec<u8> {
        own_values::take_lines()
    }

    fn time_before_start(&self) -> Duration {
        restarts::birth().unwrap_or_default()
    }
}

fn hello() -> Hello {
    let executable = env::current_exe().unwrap_or_default();
    Hello::of_unmodified(&executable.file_name().unwrap_or_default().to_string_lossy(), &executable)
}

struct Connected(Link);

impl Host for Connected {
    fn next_frame(&mut self, orders: &mut FrameOrders) -> io::Result<bool> {
        let is_ordered = self.0.next_frame(orders)?;
        if let Some(Err(error)) = orders.tweaks.as_deref().map(own_values::write_tweaks) {
            cannot_write("the game's tweaks", error);
        }
        Ok(is_ordered)
    }

    fn report(&mut self, report: &Report) {
        self.0.report(report);
    }

    fn send_picture(&mut self, layout: Layout, pixels: &[u8]) -> io::Result<()> {
        self.0.send_picture(layout, |slot| slot.copy_from_slice(pixels))
    }

    fn commit(&mut self) -> io::Result<()> {
        restarts::pass_on_clock();
        self.0.commit()
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}
