//! `retake rec`, under its own name.

fn main() -> std::process::ExitCode {
    retake::tool("rec", retake_rec::cli::run)
}
