//! The folder of saved races.

use crate::draw::overlay::{clock_text, ordinal};
use crate::game::ghost::Ghost;
use crate::game::{NAME, Racer};
use crate::race::track::TrackId;
use retake_sdk::{Result, Session, Take, Value};
use std::fs;
use std::path::{Path, PathBuf};

pub struct Library {
    pub folder: PathBuf,
}

impl Library {
    /// The racer's takes, the newest first.
    pub fn takes(&self) -> Result<Vec<Take>> {
        Ok(Take::list(&self.folder)?.into_iter().rev().filter(|take| take.game() == NAME).collect())
    }

    /// Records the race that is about to start, as `0007-alpine.take`, and returns that file.
    pub fn record(&self, session: &mut Session, racer: &Racer) -> Result<PathBuf> {
        let files = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let numbers = files
            .filter_map(|file| file.file_name().to_str()?.split_once('-')?.0.parse::<u32>().ok());
        let first = numbers.max().map_or(1, |last| u64::from(last) + 1);
        let track = racer.race().choices.track.name();
        let mut attempt = |number: u64| {
            let path = self.folder.join(format!("{number:04}-{track}.take"));
            session.start_recording(racer, &path).map(|()| path)
        };
        // Another copy of the game may have taken the number meanwhile.
        (first + 1..first + 16).fold(attempt(first), |started, number| {
            started.or_else(|error| attempt(number).or(Err(error)))
        })
    }

    /// The best lap that was ever driven on a track.
    pub fn ghost(&self, id: TrackId) -> Option<Ghost> {
        let takes = self.takes().ok()?;
        let here = takes.iter().filter(|take| track_of(take) == Some(id));
        let mut laps: Vec<_> =
            here.filter_map(|take| Some((number(take, "best_lap")?, take))).collect();
        laps.sort_by(|a, b| a.0.total_cmp(&b.0));
        laps.into_iter().find_map(|(_, take)| Ghost::read(take))
    }
}

/// A take's name, its track, its result and its best lap.
pub fn describe(take: &Take) -> [String; 4] {
    let result = number(take, "place").zip(number(take, "time"));
    let result =
        result.map(|(place, time)| format!("{} in {}", ordinal(place as u8), clock_text(time)));
    [
        stem(take.path()),
        track_of(take).map_or("", TrackId::title).into(),
        result.unwrap_or("unfinished".into()),
        number(take, "best_lap").map_or(String::new(), |lap| format!("best {}", clock_text(lap))),
    ]
}

pub fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

fn number(take: &Take, statistic: &str) -> Option<f64> {
    take.statistic(statistic)?.as_f64()
}

fn track_of(take: &Take) -> Option<TrackId> {
    TrackId::ALL.into_iter().find(|id| take.statistic("track") == Some(&Value::from(id.name())))
}
