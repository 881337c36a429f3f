//! `retake mix`, as a program of its own.

fn main() -> std::process::ExitCode {
    retake::tool("mix", retake_mix::cli::run)
}
