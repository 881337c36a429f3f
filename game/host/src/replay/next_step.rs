//! What to do about a replay that differs. The usual cause is that somebody has changed the game.

use retake_format::{Aspect, Desync};
use retake_shell::TakeFile;

const UPDATE: &str = "`retake verify --update` records the take again from its own input";

/// What was wrong with a replay.
pub enum Finding<'a> {
    /// A check failed, and nothing else did. The game may name no state of its own.
    Desync { desync: &'a Desync, has_state: bool },
    /// The game crashed, hung or gave an error.
    Failure,
    /// It did so in the take, and no longer does.
    Fixed,
    /// It ended early, came to other statistics, or differs in several ways.
    Other,
}

/// `counted` are the checks that the replay was given.
pub fn after(finding: Finding, take: &TakeFile, counted: &[Aspect], is_same_build: bool) -> String {
    let change = match finding {
        Finding::Fixed => return format!("to keep it as a test of the fix, {UPDATE}"),
        Finding::Failure => {
            return "to find the cause, put a debugger such as `gdb --args` before the game's \
                command, or cut the take down with `retake shrink`"
                .into();
        }
        Finding::Desync { desync, has_state } if desync.aspects.iter().all(is_art) => {
            art(desync, has_state, take, counted)
        }
        _ => format!("if the game is meant to play differently now, {UPDATE}"),
    };
    // The program is only one of a game's files, so an unchanged one proves little.
    let doubt = ". If you have not changed the game, `retake doctor` looks for the cause";
    format!("{change}{}", if is_same_build { doubt } else { "" })
}

fn is_art(aspect: &Aspect) -> bool {
    matches!(aspect, Aspect::Picture | Aspect::Sound)
}

fn art(desync: &Desync, has_state: bool, take: &TakeFile, counted: &[Aspect]) -> String {
    let names = |aspects: &[Aspect], separator| {
        Vec::from_iter(aspects.iter().map(Aspect::to_string)).join(separator)
    };
    let still_counts = |aspect: &Aspect| {
        !desync.aspects.contains(aspect) && (*aspect == Aspect::Exit || take.has_checks_of(*aspect))
    };
    let mut rest = Vec::from_iter(counted.iter().copied().filter(still_counts));
    if rest.is_empty() {
        rest.push(Aspect::Exit);
    }
    let (differing, checks) = (names(&desync.aspects, " and "), names(&rest, ","));
    let known = if rest.contains(&Aspect::State) && has_state {
        let verb = if desync.aspects.len() == 1 { "differs" } else { "differ" };
        format!("only the {differing} {verb}: the state agrees up to there")
    } else {
        "no state was checked, so this may be new art or new logic".into()
    };
    format!(
        "{known}. To film or test new art, give `--checks {checks}`. If you meant the \
         change, {UPDATE}"
    )
}
