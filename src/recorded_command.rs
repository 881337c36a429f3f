//! The command that a take was made with, for a person to read and paste. No tool runs it.

use crate::verify::find_takes;
use clap::error::{ContextKind, ContextValue, ErrorKind};
use retake_format::TakeReader;
use std::env;
use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

/// Exits as clap would, unless all that the command line lacks is the game of a take.
pub fn exit_for(error: &clap::Error, command: clap::Command) -> ! {
    let lacks_only_the_game = error.kind() == ErrorKind::MissingRequiredArgument
        && matches!(error.get(ContextKind::InvalidArg), Some(ContextValue::Strings(it)) if it == &["<GAME>..."]);
    match lacks_only_the_game.then(|| advice(command)).flatten() {
        Some(advice) => clap::Error::raw(error.kind(), advice).exit(),
        None => error.exit(),
    }
}

fn advice(command: clap::Command) -> Option<String> {
    let matches = command.ignore_errors(true).try_get_matches().ok()?;
    let matches = matches.subcommand().map_or(&matches, |(_, inner)| inner);
    let named =
        ["take", "takes"].into_iter().find_map(|id| matches.try_get_one::<PathBuf>(id).ok()?)?;
    // A pipe could keep us waiting.
    let path = find_takes(std::slice::from_ref(named)).ok()?.into_iter().find(|it| it.is_file())?;
    let take = TakeReader::new(BufReader::new(File::open(&path).ok()?)).ok()?;
    let recorded = Some(&take.header().game.command).filter(|words| !words.is_empty())?;
    let typed = env::args_os().map(|word| word.to_string_lossy().into_owned());
    let typed = Vec::from_iter(typed.filter(|word| word != "--"));
    Some(format!(
        "name the game after `--`. {} was recorded with the game shown below. A take can \
         name any command, so read it before you run it:\n\n  {} -- {}\n",
        quoted(&[path.display().to_string()]),
        quoted(&typed),
        quoted(recorded)
    ))
}

/// Words as a shell would read them back, on one line, with nothing that a terminal would hide or obey.
pub fn quoted(words: &[String]) -> String {
    Vec::from_iter(words.iter().map(|word| quoted_word(word))).join(" ")
}

fn quoted_word(word: &str) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "%+,-./:=@_".contains(letter);
    // Rust escapes all that is not printable, such as the marks that reverse text.
    let is_visible = |letter: char| letter.is_ascii_graphic() || letter.escape_debug().len() == 1;
    // To zsh, `=name` is the path of a program.
    if !word.is_empty() && !word.starts_with('=') && word.chars().all(is_plain) {
        return word.into();
    } else if word.chars().all(is_visible) {
        return format!("'{}'", word.replace('\'', r"'\''"));
    }
    // No escape leaves a quotation mark, so a shell that lacks this form still sees only text.
    let escaped = word.bytes().map(|byte| match char::from(byte) {
        letter if is_plain(letter) || letter == ' ' => letter.to_string(),
        _ => format!(r"\{byte:03o}"),
    });
    format!("$'{}'", String::from_iter(escaped))
}

#[test]
fn a_word_is_quoted_only_as_much_as_it_needs() {
    for (word, expected) in [
        ("./game", "./game"),
        ("", "''"),
        ("café $HOME", "'café $HOME'"),
        ("it's", r"'it'\''s'"),
        ("a\n'\u{1b}[2K", r"$'a\012\047\033\1332K'"),
        ("\u{202e}", r"$'\342\200\256'"),
    ] {
        assert_eq!(quoted_word(word), expected);
    }
}
