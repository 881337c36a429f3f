//! `retake cutscene`, as a program of its own.

fn main() -> std::process::ExitCode {
    retake::tool("cutscene", retake_cutscene::cli::run)
}
