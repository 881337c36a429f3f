//! The library that is loaded into an unmodified game, and how to load it. Its own source is
//! in `library/`.
//!
//! This crate is internal to Retake. Its interface may change in any release.

use retake_wire::Settings;
use std::env;
use std::ffi::OsString;
use std::path::Path;

/// The shared library. It is empty where there is no hook: anywhere but Linux on x86-64.
pub const LIBRARY: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/libretake_hook.so"));

/// No display, no sound server, and no OpenGL just to show a surface.
const HEADLESS: [(&str, &str); 5] = [
    ("SDL_VIDEODRIVER", "offscreen"),
    ("SDL_VIDEO_DRIVER", "offscreen"),
    ("SDL_AUDIODRIVER", "dummy"),
    ("SDL_AUDIO_DRIVER", "dummy"),
    ("SDL_FRAMEBUFFER_ACCELERATION", "0"),
];

/// Where Debian keeps SDL 1.2's interface on top of SDL2, when it also has the true SDL 1.2.
const SDL12_COMPAT: &str = "/usr/lib/x86_64-linux-gnu/sdl12-compat";

/// The variables that load the hook into a game, once [`LIBRARY`] has been written to `library`.
///
/// The loader splits its list at spaces and colons, and SDL at commas, so the path may hold none.
pub fn environment(library: &Path, settings: &Settings) -> Vec<(OsString, OsString)> {
    if LIBRARY.is_empty() {
        return Vec::new();
    }
    let mut variables = vec![
        first_in("LD_PRELOAD", library),
        ("SDL_DYNAMIC_API", library.into()),
        ("SDL3_DYNAMIC_API", library.into()),
        // Ctrl-C is the host's to handle.
        ("SDL_NO_SIGNAL_HANDLERS", "1".into()),
        // OpenAL is mixed by the hook, and must not look for a sound server.
        ("ALSOFT_DRIVERS", "null".into()),
        // Perl would order the keys of a hash by addresses on the heap, which drivers shift.
        ("PERL_PERTURB_KEYS", "0".into()),
        // Qt would ask the processor for random numbers, and seed its tables, before the hook has loaded.
        ("QT_NO_CPU_FEATURE", "rdrnd rdseed".into()),
        ("QT_HASH_SEED", "0".into()),
    ];
    let compat = Some(Path::new(SDL12_COMPAT)).filter(|folder| folder.is_dir());
    variables.extend(compat.map(|folder| first_in("LD_LIBRARY_PATH", folder)));
    if !settings.live {
        variables.extend(HEADLESS.map(|(name, value)| (name, value.into())));
    }
    variables.into_iter().map(|(name, value)| (name.into(), value)).collect()
}

/// A variable's list of paths, with one more before the others.
fn first_in(name: &'static str, path: &Path) -> (&'static str, OsString) {
    let mut list = OsString::from(path);
    if let Some(others) = env::var_os(name).filter(|others| !others.is_empty()) {
        list.extend([":".into(), others]);
    }
    (name, list)
}
