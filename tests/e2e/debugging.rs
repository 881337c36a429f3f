//! Replays under the real gdb and pdb, on a terminal.

use crate::reporting::{edit, with_examples};
use crate::support::{Background, Run, Scratch, wait_until};
use std::fs::File;
use std::io::Write;
use std::thread;
use std::time::Duration;

/// A command on a terminal of its own, and a person who answers it.
struct Terminal {
    program: Background,
    keys: File,
    /// How much of the screen has been read.
    read: usize,
}

impl Terminal {
    fn open(scratch: &Scratch, command: &str) -> Self {
        scratch.sh("mkfifo keys").ok();
        scratch.write("command", format!("exec {command}"));
        let script = "TERM=dumb SHELL=/bin/sh exec script -qfec '. ./command' /dev/null < keys";
        let program = scratch.spawn(script);
        Self { program, keys: File::create(scratch.path("keys")).unwrap(), read: 0 }
    }

    /// Waits for some words, and gives what came before them.
    #[track_caller]
    fn read_to(&mut self, words: &str) -> String {
        let mut before = None;
        wait_until(words, || {
            let screen = String::from_utf8_lossy(&self.program.stdout()[self.read..]).into_owned();
            before = screen.split_once(words).map(|(before, _)| before.to_owned());
            before.is_some()
        });
        self.read += before.as_ref().unwrap().len() + words.len();
        before.unwrap()
    }

    /// Types a line, and gives the answer up to the next prompt.
    #[track_caller]
    fn ask(&mut self, line: &str, prompt: &str) -> String {
        writeln!(self.keys, "{line}").unwrap();
        self.read_to(prompt)
    }

    fn leave(mut self, line: &str) -> Run {
        writeln!(self.keys, "{line}").unwrap();
        self.program.wait()
    }
}

#[track_caller]
fn assert_has(text: String, words: &str) {
    assert!(text.contains(words), "{words:?} is not in:\n{text}");
}

#[test]
fn gdb_has_the_terminal_stops_as_the_frame_begins_and_shows_the_crash() {
    const GDB: &str = "(gdb) ";
    let scratch = Scratch::with_sdl_game();
    let game = "./sdl-game log loader crash=50";
    scratch.write("keys.txt", "29 press a\n30 press b\n60 end");
    scratch.sh(&format!("rec -o a.take --script keys.txt -- {game}")).exits(1);
    let play = format!("play a.take --timeout 200ms --break-at 0.5s -- gdb -q --args {game}");
    let mut terminal = Terminal::open(&scratch, &play);
    terminal.read_to(GDB);
    let before = terminal.ask("run", GDB);
    assert!(before.contains("step 29") && !before.contains("step 30"), "{before}");
    assert_has(before, "frame 30 begins");

    // Ctrl-C and a long pause are the debugger's business.
    terminal.keys.write_all(b"\x03").unwrap();
    terminal.read_to(GDB);
    thread::sleep(Duration::from_millis(600));
    assert_has(terminal.ask("continue", GDB), "SIGABRT");
    assert_has(terminal.ask("backtrace", GDB), "main ()");
    terminal.ask("set confirm off", GDB);
    assert_has(terminal.ask("run", GDB), "a replay runs only once");
    let screen = terminal.leave("quit").exits(1).text();
    assert!(!screen.contains("desync"), "{screen}");
    assert_has(screen, "the game ended in the debugger at frame 50");
}

#[test]
fn time_at_pdbs_prompt_is_not_the_games() {
    const PDB: &str = "(Pdb) ";
    let scratch = with_examples();
    // The hook lets such a thread go on if the main one seems stuck for three seconds.
    let sleeper = "import threading, time\nthreading.Thread(target=time.sleep, args=(9,), daemon=True).start()";
    edit(&scratch, "clock = ", &format!("{sleeper}\nclock = "));
    scratch.sh("rec -o a.take --script keys.txt -- /usr/bin/python3 pygame/game.py").ok();
    let play = "play a.take --verify --break-at jump -- /usr/bin/python3 -m pdb pygame/game.py";
    let mut terminal = Terminal::open(&scratch, play);
    terminal.read_to(PDB);
    assert_has(terminal.ask("continue", PDB), "frame 20 begins");
    assert_has(terminal.ask("p ('at', height)", PDB), "('at', 0.0)");
    thread::sleep(Duration::from_millis(3500));
    terminal.ask("tbreak game.py:23", PDB);
    terminal.ask("continue", PDB);
    assert_has(terminal.ask("p ('at', height)", PDB), "('at', 4.5)");
    assert_has(terminal.leave("continue").ok().text(), "replays as it was recorded");
}

#[test]
fn with_no_debugger_the_game_waits_for_one_to_attach() {
    let scratch = Scratch::new();
    scratch.sh("rec -o a.take --headless --frames 20 -- retake racer --ai").ok();
    let play = scratch.spawn("exec play a.take --verify --break-at 10 -- retake racer --ai");
    wait_until("it names the process", || play.stderr().contains("-ex"));
    let said = play.stderr();
    let attach = &said[said.find("gdb -p").unwrap()..].trim();
    let gdb = scratch.sh(&format!("{attach} -batch -readnever -ex continue")).ok();
    assert_has(gdb.text(), "exited normally");
    play.wait().ok().says("frame 10 begins once").says("replays as it was recorded");

    let late = scratch.sh("play a.take --verify --break-at 20 -- retake racer --ai");
    late.exits(2).says("--break-at is frame 20");
}

#[test]
fn a_timeout_of_0_is_none() {
    let scratch = Scratch::with_sdl_game();
    scratch
        .sh("rec -o a.take --headless --frames 2 --timeout 0 -- ./sdl-game slow=150
             retake verify a.take --timeout 0 -- ./sdl-game slow=150")
        .ok();
}

#[test]
fn quitting_pdb_in_the_middle_of_a_frame_is_no_desync() {
    let scratch = with_examples();
    edit(&scratch, r#"state("height", height)"#, r#"state("distance", distance)"#);
    scratch.sh("rec -o a.take --script keys.txt -- /usr/bin/python3 pygame/game.py").ok();
    let play = "play a.take --verify --break-at 30 -- /usr/bin/python3 -m pdb pygame/game.py";
    let run = scratch.sh(&format!("printf 'continue\\nquit\\n' | {play}")).exits(1);
    let run = run.says("the game ended in the debugger at frame 30");
    assert!(!run.stderr.contains("desync"), "{}", run.stderr);
}
