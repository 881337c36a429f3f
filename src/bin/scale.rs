//! `retake scale`, as a program of its own.

fn main() -> std::process::ExitCode {
    retake::tool("scale", retake_scale::cli::run)
}
