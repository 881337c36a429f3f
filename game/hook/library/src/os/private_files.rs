//! Giving a game's calls the [layer](Overlay) that keeps its writes private.

use super::modules::Owner;
use super::{Caller, Text, folder, game_or_its_fork, is_game_process, keeping_errno, restarts};
use retake_hook_core::overlay::{Kind, Launch, Overlay, Place, Use};
use retake_hook_core::thread::{self, Behalf, Role, as_system};
use retake_wire::NoticeKind;
use std::env;
use std::ffi::{OsStr, c_int};
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{LazyLock, OnceLock};

/// A list of the files and folders that the game may really write.
const WRITABLE: &str = "RETAKE_WRITABLE";
const KINDS: [Kind; 3] = [Kind::Named, Kind::Private, Kind::Writable];

static LAUNCH: OnceLock<Launch> = OnceLock::new();
static OVERLAY: OnceLock<Overlay> = OnceLock::new();

/// The run's folder as Linux names it.
pub static RUN: LazyLock<PathBuf> =
    LazyLock::new(|| as_system(|| folder().0.canonicalize().unwrap_or(folder().0.clone())));

/// Notes how this process was started, before it can change that.
pub fn start() {
    let words = fs::read("/proc/self/cmdline").unwrap_or_default();
    let words = words.split(|&byte| byte == 0).skip(1).filter(|word| !word.is_empty());
    let writable = env::var_os(WRITABLE).unwrap_or_default();
    LAUNCH.get_or_init(|| Launch {
        folder: env::current_dir().unwrap_or_default(),
        program: env::current_exe().unwrap_or_default(),
        arguments: words.map(|word| OsStr::from_bytes(word).into()).collect(),
        variables: env::vars_os().map(|(_, value)| value.into()).collect(),
        writable: env::split_paths(&writable).filter(|it| it != Path::new("")).collect(),
    });
}

/// Adds this process's places to the run's, as it has turned out to be the game.
pub fn declare_places() {
    let Some(launch) = LAUNCH.get() else { return };
    let encode =
        |Place { kind, path }| [&[kind as u8 + 1], path.as_os_str().as_bytes(), &[0]].concat();
    let bytes = Vec::from_iter(launch.places().into_iter().flat_map(encode));
    let list = File::options().append(true).create(true).open(RUN.join("places"));
    if let Err(error) = list.and_then(|mut list| list.write_all(&bytes)) {
        super::cannot_write("the list of the game's folders", error);
    }
}

fn declared_places() -> Vec<Place> {
    let decode = |bytes: &[u8]| {
        let (&kind, path) = bytes.split_first()?;
        Some(Place {
            kind: *KINDS.get(usize::from(kind) - 1)?,
            path: OsStr::from_bytes(path).into(),
        })
    };
    let list = fs::read(RUN.join("places")).unwrap_or_default();
    list.split(|&byte| byte == 0).filter_map(decode).collect()
}

/// Whether a call is the game's, or that of a library that reads and writes files for it. A
/// callback's last call seems to be the hook's, so that counts too.
pub fn is_for_game(caller: Caller) -> bool {
    game_or_its_fork().is_some()
        && thread::role() != Role::Foreign
        && thread::behalf() != Behalf::System
        && !matches!(caller.owner(), Owner::Driver | Owner::SdkGame)
}

/// The layer, for the game and the programs that it starts. A launcher writes as it would anyway.
pub fn overlay(caller: Caller) -> Option<&'static Overlay> {
    let applies = LAUNCH.get().is_some()
        && is_for_game(caller)
        && (is_game_process() || restarts::birth().is_some());
    let link = |to: &Path, at: &Path| std::os::unix::fs::symlink(to, at);
    applies.then(|| OVERLAY.get_or_init(|| quietly(|| Overlay::new(&RUN, declared_places(), link))))
}

/// Works on files in the real world, and leaves no error behind.
pub fn quietly<T>(work: impl FnOnce() -> T) -> T {
    keeping_errno(|| as_system(work))
}

/// A path from an open folder, or from the working one.
pub fn absolute(folder: c_int, path: Text) -> Option<PathBuf> {
    let path = Path::new(OsStr::from_bytes(path.bytes()));
    let base = match folder {
        _ if path.is_absolute() => return Some(path.into()),
        _ if path == Path::new("") => return None,
        libc::AT_FDCWD => env::current_dir(),
        _ => fs::read_link(format!("/proc/self/fd/{folder}")),
    };
    Some(base.ok().filter(|base| base.is_absolute())?.join(path))
}

/// The path that a call is to use, unless that is its own.
pub fn path_for(
    caller: Caller,
    folder: c_int,
    path: Text,
    purpose: Use,
) -> io::Result<Option<PathBuf>> {
    let Some(overlay) = overlay(caller) else { return Ok(None) };
    quietly(|| {
        let looks = matches!(purpose, Use::Look | Use::LookAtLink);
        if looks && overlay.is_empty() {
            return Ok(None);
        }
        let Some(path) = absolute(folder, path) else { return Ok(None) };
        let to = overlay.path_for(&path, purpose)?;
        to.iter().filter(|_| !looks).filter_map(|it| overlay.shown(it)).for_each(|it| tell(&it));
        Ok(to)
    })
}

/// Says once that a write was private, since the user may have wanted it.
fn tell(path: &Path) {
    static TOLD: AtomicBool = AtomicBool::new(false);
    let is_cache = path.iter().any(|part| part == "__pycache__");
    if let Some(core) = super::active().filter(|_| !is_cache && !TOLD.swap(true, Relaxed)) {
        let text = format!(
            "the game writes to {path:?}, but Retake discards changes to the game's own folders when \
             the run ends, so that replays start from the same files. To keep a file or folder, name it \
             in the environment variable {WRITABLE}"
        );
        core.outbox.notice(NoticeKind::Other, &text);
    }
}
