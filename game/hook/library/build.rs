//! Has the library linked by `frame_loop.ld`.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=frame_loop.ld");
    if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|system| system == "linux") {
        // The user may have chosen mold or gold, which cannot read it. This one comes with the C compiler.
        println!("cargo::rustc-link-arg=-fuse-ld=bfd");
        println!("cargo::rustc-link-arg=-T{}/frame_loop.ld", env!("CARGO_MANIFEST_DIR"));
    }
}
