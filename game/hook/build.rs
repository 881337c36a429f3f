//! Builds the library with a bare `rustc`: Cargo cannot make one package wait for another's
//! `cdylib`, and a nested Cargo would not survive `cargo package`.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn main() {
    let out = PathBuf::from(variable("OUT_DIR"));
    if variable("CARGO_CFG_TARGET_OS") != "linux" || variable("CARGO_CFG_TARGET_ARCH") != "x86_64" {
        fs::write(out.join("libretake_hook.so"), []).expect("OUT_DIR is writable");
        return;
    }
    compile("retake_events", "rlib", &variable("DEP_RETAKE_EVENTS_ROOT"), &[], &out);
    compile("retake_wire", "rlib", &variable("DEP_RETAKE_WIRE_ROOT"), &["retake_events"], &out);
    compile("retake_hook", "cdylib", "library/lib.rs", &["retake_events", "retake_wire"], &out);
}

fn compile(name: &str, kind: &str, root: &str, dependencies: &[&str], out: &Path) {
    let sources = Path::new(root).parent().expect("a crate's root lies in a folder");
    println!("cargo::rerun-if-changed={}", sources.display());

    let mut rustc = Command::new(variable("RUSTC"));
    rustc.args([root, "--crate-name", name, "--crate-type", kind, "--edition=2024"]);
    rustc.args(["--target", &variable("TARGET"), "--cap-lints=allow"]);
    rustc.args(["-Copt-level=2", "-Cpanic=abort", "-Cstrip=debuginfo"]);
    rustc.arg("--out-dir").arg(out).arg("-L").arg(out);
    for dependency in dependencies {
        rustc.args(["--extern", dependency]);
    }
    if let Ok(linker) = env::var("RUSTC_LINKER") {
        rustc.arg(format!("-Clinker={linker}"));
    }
    assert!(rustc.status().expect("rustc runs").success(), "{name} does not compile");
}

fn variable(name: &str) -> String {
    env::var(name).unwrap_or_else(|_| panic!("Cargo sets {name}"))
}
