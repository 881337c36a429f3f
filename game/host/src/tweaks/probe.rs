//! Learning which tweaks a game has, before the run that counts.
//!
//! A hooked game declares them as it goes, and may read each only once, as it starts. By then the
//! sheet's values must be in its file, with their names and types.

use crate::record::EventQueue;
use crate::runner::Runner;
use crate::{GameArgs, Home, Nobody};
use anyhow::{Result, ensure};
use retake_format::{Event, HookRules, Locale, NamedValue};
use retake_wire::{Integration, Settings};
use std::time::Duration;

/// How long a game runs in any case, to declare those that it starts with.
const START: Duration = Duration::from_secs(1);

/// How a run would start a game, and what it would give it.
pub(crate) struct Probe<'a> {
    pub game: &'a GameArgs,
    pub settings: &'a Settings,
    pub home: &'a Home,
    pub locale: &'a Locale,
    pub input: EventQueue<'static>,
}

/// The tweaks that a game has been seen to declare.
pub(super) struct Declared {
    pub tweaks: Vec<NamedValue>,
    /// Whether it may declare more.
    pub is_open: bool,
}

impl Probe<'_> {
    /// Runs the game unseen, until it has declared enough or the input ends.
    pub(super) fn run(mut self, is_enough: impl Fn(&[NamedValue]) -> bool) -> Result<Declared> {
        ensure!(
            !self.game.has_terminal(),
            "--tweaks does not work under a debugger, because it starts the game twice. Record a \
             take with --tweaks first, and then debug that take without it"
        );
        let game = GameArgs { quiet: true, break_at: None, ..self.game.clone() };
        let mut settings = self.settings.clone();
        (settings.live, settings.recording, settings.profile) = (false, false, false);
        (settings.first_draw, settings.size) = (None, None);
        settings.options.retain(|option| &*option.name == HookRules::READS_BACK);
        let mut nobody = Nobody;
        let mut runner = Runner::start(&game, &settings, self.home, self.locale, 0, &mut nobody)?;
        if runner.hello.integration == Integration::Sdk {
            return Ok(Declared { tweaks: runner.hello.tweaks.clone(), is_open: false });
        }
        let (started, mut tried) = (settings.rate.frame_at(START), 0);
        loop {
            game.cancel.check()?;
            for frame in runner.due(self.input.end.max(started)) {
                let input = self.input.at(frame)?.into_iter().filter(Event::is_input);
                runner.order(input.collect(), false);
            }
            let Some(frame) = runner.next_frame()? else { break };
            runner.log.drain();
            let declared = &runner.reported.declared;
            if frame >= started && declared.len() > tried {
                tried = declared.len();
                if is_enough(declared) {
                    break;
                }
            }
        }
        Ok(Declared { tweaks: runner.reported.declared.clone(), is_open: true })
    }
}
