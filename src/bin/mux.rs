//! `retake mux`, as a program of its own.

fn main() -> std::process::ExitCode {
    retake::tool("mux", retake_mux::cli::run)
}
