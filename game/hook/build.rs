//! Builds the library with a Cargo of its own, since Cargo cannot make one package wait for
//! another's `cdylib`. That needs the whole workspace, as `cargo install --git` has it.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

/// The workspace's manifest has the profile and the features that the library is built with.
const SOURCES: [&str; 6] =
    ["core", "library", "../wire", "../../events", "../../Cargo.lock", "../../Cargo.toml"];

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    let library = out.join("libretake_hook.so");
    if variable("CARGO_CFG_TARGET_OS") != "linux" || variable("CARGO_CFG_TARGET_ARCH") != "x86_64" {
        return fs::write(library, []).expect("OUT_DIR is writable");
    }
    SOURCES.iter().for_each(|source| println!("cargo::rerun-if-changed={source}"));

    // Beside `debug` and `release`, so that checks, tests and releases share one build.
    let folder = out.ancestors().nth(4).expect("OUT_DIR is PROFILE/build/PACKAGE/out").join("hook");
    let target = variable("TARGET");
    let mut cargo = Command::new(variable("CARGO"));
    cargo.args(["build", "--locked", "--package=retake-hook-library", "--profile=hook"]);
    cargo.args(["--target", &target]).arg("--target-dir").arg(&folder);
    // Under clippy, this would have the library only checked.
    cargo.env_remove("RUSTC_WORKSPACE_WRAPPER");
    assert!(cargo.status().expect("Cargo runs").success(), "the hook does not compile");
    let built = folder.join(target).join("hook/libretake_hook_library.so");
    fs::copy(built, library).expect("OUT_DIR is writable");
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}
