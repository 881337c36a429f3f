//! `retake mix` under its own name.

fn main() -> std::process::ExitCode {
    retake::tool("mix", retake_mix::cli::run)
}
