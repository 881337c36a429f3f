//! The real binaries, end to end. One test program, because each one more is another link.
