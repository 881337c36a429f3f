//! `retake rec`, as a program of its own.

fn main() -> std::process::ExitCode {
    retake::tool("rec", retake_rec::cli::run)
}
