//! Why the hook did not get into a program, as far as its file tells.

use std::fs::File;
use std::io::Read;
use std::path::Path;

/// A program's names of libraries and symbols lie well within this.
const MAX_BYTES: u64 = 256 << 20;

const SDK: &str = "if the game is yours, use the SDK; otherwise only a screen recorder can help";

const ARGUMENTS: &str = "see that these arguments start it without Retake";

/// The cause and the remedy.
pub fn obstacle(program: &Path) -> (&'static str, &'static str) {
    let mut bytes = Vec::new();
    // A file that may be run but not read tells nothing.
    File::open(program).and_then(|file| file.take(MAX_BYTES).read_to_end(&mut bytes)).ok();
    let text = String::from_utf8_lossy(&bytes);
    let has = |names: &[&str]| names.iter().any(|name| text.contains(name));

    if !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        ("the hook runs only on Linux on x86-64", SDK)
    } else if bytes.starts_with(b"#!") {
        (
            "this is a script, and what it starts opened no window",
            "run `retake doctor` on the program that it starts; see that it passes on LD_PRELOAD \
             and SDL_DYNAMIC_API, and starts nothing setgid or in a sandbox",
        )
    } else if !bytes.starts_with(b"\x7fELF\x02") {
        ("it is not a 64-bit Linux program", "use the game's build for Linux on x86-64")
    } else if has(&["libSDL-1.2.so"]) {
        (
            "it uses SDL 1.2, which can be hooked only by way of sdl12-compat",
            "install sdl12-compat, which Debian calls libsdl1.2-compat",
        )
    } else if has(&["libSDL2-2", "libSDL3.so"]) {
        ("it uses SDL, but opened no window", ARGUMENTS)
    } else if has(&["SDL_VIDEODRIVER", "SDL_VIDEO_DRIVER"]) {
        (
            "it has a static SDL, which could not be replaced by the system's SDL",
            "install SDL's shared library, which the hook puts in its place, or use a build that links \
             that",
        )
    } else if !has(&["/ld-linux"]) {
        ("it is linked statically, so the hook cannot be loaded into it", SDK)
    } else if has(&["libX11.so", "libxcb.so"]) {
        ("it uses X, but opened no window", ARGUMENTS)
    } else if has(&["libwayland-client.so"]) {
        ("it can open its window only on Wayland", "use a build that has X11 too")
    } else {
        ("it opened no window", ARGUMENTS)
    }
}
