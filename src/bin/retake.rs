//! The `retake` command.

fn main() -> std::process::ExitCode {
    retake::main()
}
