//! `retake manuals`: man pages and shell completions, from the same definitions as `--help`.

use crate::command::Command;
use anyhow::{Context, Result};
use clap::CommandFactory;
use clap_complete::Shell;
use retake_shell::Outcome;
use std::fs;
use std::path::{Path, PathBuf};

/// The subcommands that are also programs of their own.
const TOOLS: [&str; 6] = ["rec", "play", "mix", "mux", "scale", "cutscene"];

/// Where each shell looks for completions, under `share`.
const COMPLETIONS: [(Shell, &str); 3] = [
    (Shell::Bash, "bash-completion/completions"),
    (Shell::Zsh, "zsh/site-functions"),
    (Shell::Fish, "fish/vendor_completions.d"),
];

/// Write man pages and shell completions
#[derive(clap::Args)]
#[command(after_help = "Example:\n  retake manuals ~/.local/share")]
pub struct Args {
    /// The `share` folder to write them under
    share: PathBuf,
}

pub fn run(args: Args) -> Result<Outcome> {
    let retake = Command::command();
    let tools = retake.get_subcommands().filter(|command| TOOLS.contains(&command.get_name()));
    for program in tools.chain([&retake]) {
        write(program.clone(), &args.share)
            .with_context(|| format!("cannot write under {}", args.share.display()))?;
    }
    Ok(Outcome::Done)
}

fn write(mut program: clap::Command, share: &Path) -> Result<()> {
    let folder = |name| {
        let folder = share.join(name);
        fs::create_dir_all(&folder).map(|()| folder)
    };
    clap_mangen::generate_to(program.clone(), folder("man/man1")?)?;
    let name = program.get_name().to_owned();
    for (shell, place) in COMPLETIONS {
        clap_complete::generate_to(shell, &mut program, &name, folder(place)?)?;
    }
    Ok(())
}
