//! `retake play`, as a program of its own.

fn main() -> std::process::ExitCode {
    retake::tool("play", retake_play::cli::run)
}
