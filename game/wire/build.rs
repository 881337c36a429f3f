//! Tells the hook's build script where this crate's source is.

fn main() {
    let folder = std::env::var("CARGO_MANIFEST_DIR").expect("Cargo sets it");
    println!("cargo::metadata=root={folder}/src/lib.rs");
    // By its whole path, so that this runs again in a checkout that was moved with its `target`.
    println!("cargo::rerun-if-changed={folder}/build.rs");
}
