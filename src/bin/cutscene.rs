//! The `cutscene` command.

fn main() -> std::process::ExitCode {
    retake::tool("cutscene", retake_cutscene::cli::run)
}
