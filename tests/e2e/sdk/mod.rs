//! The SDK's examples and the C library, with the real tools.

mod examples;
mod export;
mod in_game;
mod scenes;
mod tools;

use crate::support::Scratch;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

/// How a C program gets the library.
#[derive(Clone, Copy)]
pub enum Linking {
    Static,
    Shared,
}

/// Something that `cargo test` builds beside the binaries.
fn built(name: &str) -> PathBuf {
    let path = Path::new(env!("CARGO_BIN_EXE_retake")).with_file_name(name);
    assert!(path.exists(), "{} is missing: run `make test`", path.display());
    path
}

/// Compiles a C file into the scratch folder, under its own name.
pub fn compile(scratch: &Scratch, source: &str, linking: Linking, flags: &str) {
    let folder = built("deps");
    let library = match linking {
        Linking::Static => r#""$folder/libretake_c.a" -Wl,--gc-sections -lm"#,
        Linking::Shared => r#"-L"$folder" -lretake_c -Wl,-rpath,"$folder""#,
    };
    let script = format!(
        r#"folder='{}'
        gcc -std=c99 -Wall -Wextra -pedantic -Werror -I"$RETAKE_SOURCE/game/capi/include" \
            "{source}" -o "$(basename "{source}" .c)" {library} {flags}"#,
        folder.display()
    );
    scratch.sh(&script).ok();
}

/// A folder with `./counter`, the C test game.
fn with_counter() -> Scratch {
    static COUNTER: LazyLock<Vec<u8>> = LazyLock::new(|| {
        let scratch = Scratch::new();
        compile(&scratch, "$RETAKE_SOURCE/tests/fixtures/sdk/counter.c", Linking::Shared, "");
        scratch.read("counter")
    });
    let scratch = Scratch::new();
    scratch.write("bytes", &*COUNTER);
    // A file that this process wrote could still be open in a child of another test's.
    scratch.sh("install bytes counter; rm bytes").ok();
    scratch
}

/// The same, and `a.take`, which the game recorded by itself.
fn with_a_take() -> Scratch {
    let scratch = with_counter();
    scratch.sh("./counter record a.take").ok();
    scratch
}

/// The level of the left channel, at these milliseconds of what ffmpeg can read.
fn levels<const N: usize>(scratch: &Scratch, file: &str, millis: [usize; N]) -> [f32; N] {
    let bytes = scratch.sh(&format!("ffmpeg -v error -i {file} -ar 48000 -f f32le -")).ok().stdout;
    millis.map(|at| f32::from_le_bytes(bytes.as_chunks().0[at * 48 * 2]))
}
