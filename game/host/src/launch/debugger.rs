//! A debugger that runs the game, or is attached to it.

use super::{GameArgs, tracing};
use anyhow::Result;
use retake_format::Frame;
use retake_wire::Folder;
use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::time::Duration;
use std::{env, fs, io, thread};

/// The hook turns a game's inline system calls into this signal, at which gdb would stop.
const PASS_SIGSYS: &str = "handle SIGSYS nostop noprint pass";
const POLL: Duration = Duration::from_millis(20);
/// How long a game may take to come to rest before a frame.
const SETTLING_POLLS: u32 = 100;

/// What kind of debugger a command starts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Debugger {
    Gdb,
    /// One that runs inside the game's interpreter.
    Python,
    Other,
}

impl Debugger {
    /// The one that a command names, as its program or after Python's `-m`, and where.
    pub(super) fn named_in(command: &[OsString]) -> Option<(usize, Self)> {
        let is_setting = |word: &OsString| word == "env" || word.as_encoded_bytes().contains(&b'=');
        let program = command.iter().position(|word| !is_setting(word));
        let module = command.iter().position(|word| word == "-m").map(|at| at + 1);
        program.into_iter().chain(module).find_map(|at| Some((at, Self::called(command.get(at)?)?)))
    }

    fn called(word: &OsStr) -> Option<Self> {
        let name = Path::new(word).file_name()?.to_str()?.trim_start_matches("rust-");
        match name.trim_end_matches(|letter: char| letter.is_ascii_digit() || "-.".contains(letter))
        {
            "gdb" | "gdb-multiarch" => Some(Self::Gdb),
            "pdb" | "ipdb" | "pudb" => Some(Self::Python),
            "lldb" | "cgdb" | "gdbserver" => Some(Self::Other),
            _ => None,
        }
    }
}

/// Tells the hook that there is a debugger, and gives the command that starts it.
pub(super) fn prepare(game: &GameArgs, folder: &Folder) -> io::Result<Vec<OsString>> {
    let mut command = game.command.clone();
    if !game.has_terminal() {
        return Ok(command);
    }
    fs::write(folder.debugger_sign(), [])?;
    if let Some((at, Debugger::Gdb)) = Debugger::named_in(&command) {
        // gdb shares the game's private home, and would not find the user's own settings.
        let wants_none =
            command.iter().any(|word| ["-n", "-nx", "-nh"].iter().any(|it| word == it));
        let own = env::home_dir().filter(|_| !wants_none).and_then(|home| {
            [".config/gdb/gdbinit", ".gdbinit"]
                .map(|it| home.join(it))
                .into_iter()
                .find(|it| it.is_file())
        });
        let ours = folder.0.join("gdbinit");
        fs::write(&ours, PASS_SIGSYS)?;
        let options = own.into_iter().chain([ours]).flat_map(|file| ["-ix".into(), file.into()]);
        command.splice(at + 1..at + 1, options);
    }
    Ok(command)
}

/// Hands a game that waits for a frame's orders to its debugger, or else waits for one to attach.
pub fn break_in(game: &GameArgs, process: u32, frame: Frame) -> Result<()> {
    // An SDK game may still be drawing the frame before.
    for _ in (0..SETTLING_POLLS).take_while(|_| tracing::state(process) == Some('R')) {
        thread::sleep(POLL);
    }
    let is_python = matches!(Debugger::named_in(&game.command), Some((_, Debugger::Python)));
    if is_python || tracing::is_traced(process) {
        game.note(format_args!("frame {frame} begins"));
        tracing::interrupt(process, is_python);
        return Ok(());
    }
    game.note(format_args!(
        "frame {frame} begins once a debugger has attached to process {process}: \
         gdb -p {process} -ex '{PASS_SIGSYS}'"
    ));
    while !tracing::is_traced(process) && tracing::state(process).is_some_and(|state| state != 'Z')
    {
        game.cancel.check()?;
        thread::sleep(POLL);
    }
    Ok(())
}

#[test]
fn a_debugger_is_the_program_or_pythons_module() {
    for (command, debugger) in [
        ("/usr/bin/rust-gdb --args ./game", Some((0, Debugger::Gdb))),
        ("env A=1 lldb-19 -- ./game", Some((2, Debugger::Other))),
        ("python3 -u -m pdb game.py", Some((3, Debugger::Python))),
        ("pdb3.11 game.py", Some((0, Debugger::Python))),
        ("./game --level gdb -m", None),
    ] {
        let words = Vec::from_iter(command.split(' ').map(OsString::from));
        assert_eq!(Debugger::named_in(&words), debugger, "{command}");
    }
}
