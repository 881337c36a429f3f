//! Tells the hook's build script where this crate's source is.

fn main() {
    println!("cargo::metadata=root={}/src/lib.rs", env!("CARGO_MANIFEST_DIR"));
    println!("cargo::rerun-if-changed=build.rs");
}
