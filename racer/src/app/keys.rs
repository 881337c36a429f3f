//! What each key does on each page.

use super::menus::Item;
use super::{App, Page};
use crate::race::MAX_LAPS;
use crate::race::track::TrackId;
use anyhow::Result;
use retake_sdk::Frame;
use retake_window::Key;

const SEEK_SECONDS: u64 = 5;

impl App {
    /// Obeys a key. Returns the page that it leads to, if any.
    pub(super) fn press(&mut self, key: Key) -> Result<Option<Page>> {
        let way = isize::from(matches!(key, Key::Down | Key::Right))
            - isize::from(matches!(key, Key::Up | Key::Left));
        let turned =
            |index: usize, count: usize| (index + count).saturating_add_signed(way) % count.max(1);
        match (&mut self.page, key) {
            (Page::Title(item), Key::Up | Key::Down) => {
                *item = Item::ALL[turned(*item as usize, Item::ALL.len())]
            }
            (Page::Title(Item::Laps), Key::Left | Key::Right) => {
                self.choices.laps =
                    self.choices.laps.saturating_add_signed(way as i8).clamp(1, MAX_LAPS);
            }
            (Page::Title(_), Key::Left | Key::Right) => {
                self.choices.track =
                    TrackId::ALL[turned(self.choices.track as usize, TrackId::ALL.len())];
                self.racer.start_backdrop(self.choices, self.random.bits());
            }
            (Page::Title(Item::Replays), Key::Enter) => return self.replays().map(Some),
            (Page::Title(Item::Quit), Key::Enter) | (Page::Title(_), Key::Escape) => {
                return Ok(Some(Page::Closed));
            }
            (Page::Title(_), Key::Enter) => return Ok(Some(self.race())),
            (Page::Race(_), Key::Escape) => return Ok(Some(self.leave_race())),
            (Page::Replays { takes, chosen }, Key::Up | Key::Down) => {
                *chosen = turned(*chosen, takes.len())
            }
            (Page::Replays { takes, chosen }, Key::Enter) if !takes.is_empty() => {
                self.session.watch(&mut self.racer, &takes[*chosen])?;
                return Ok(Some(Page::Replay));
            }
            (Page::Replays { .. }, Key::Escape) => return Ok(Some(Page::Title(Item::Replays))),
            (Page::Title(_) | Page::Replays { .. } | Page::Replay, Key::E) => {
                return self.export().map(Some);
            }
            (Page::Replay, Key::Escape) => {
                self.session.stop_watching(&mut self.racer)?;
                return self.replays().map(Some);
            }
            (Page::Attract, _) => {
                self.session.stop_watching(&mut self.racer)?;
                return Ok(Some(Page::Title(Item::Race)));
            }
            (Page::Replay, Key::C) => self.window.press(key, &mut self.session, &mut self.racer),
            (Page::Replay, _) => self.control_replay(key),
            (Page::Export(..), Key::Escape) => return self.replays().map(Some),
            (Page::Race(_), _) => self.window.press(key, &mut self.session, &mut self.racer),
            _ => {}
        }
        Ok(None)
    }

    fn control_replay(&mut self, key: Key) {
        let Some(playback) = self.session.playback() else { return };
        let leap = SEEK_SECONDS * u64::from(playback.take().rate().frames_in_a_second());
        // Leaps add up, even before the first has landed.
        let Frame(from) = if playback.is_seeking() { self.sought } else { playback.position() };
        let mut seek = |frame| {
            self.sought = Frame(frame).min(playback.take().frames());
            playback.seek(self.sought);
        };
        match key {
            Key::Space => playback.set_paused(!playback.is_paused()),
            Key::Left => seek(from.saturating_sub(leap)),
            Key::Right => seek(from + leap),
            Key::Up => playback.set_speed((playback.speed() * 2.0).min(8.0)),
            Key::Down => playback.set_speed((playback.speed() / 2.0).max(0.125)),
            _ => {}
        }
    }
}
