//! What changed from one build's table to the next.

use super::cell::Cell;
use crate::table::composed;
use crate::{Piece, Table, Track};
use anyhow::{Result, ensure};
use std::collections::HashMap;

pub struct Changes<'a> {
    old_tracks: HashMap<[String; 2], &'a Track>,
    /// Pieces that both tables have, and that differ.
    pub pieces: Vec<Change<'a>>,
    /// Tracks that came, went or changed in length, each as a phrase.
    pub tracks: Vec<String>,
}

pub struct Change<'a> {
    pub track: &'a Track,
    pub piece: usize,
    pub old: Cell,
    pub new: Cell,
}

impl<'a> Changes<'a> {
    pub fn between(old: &'a Table, new: &'a Table) -> Result<Self> {
        let by_name = |table: &'a Table| table.tracks.iter().map(|t| (key(t), t)).collect();
        let (old_tracks, new_tracks): (HashMap<_, _>, HashMap<_, _>) = (by_name(old), by_name(new));
        let (mut pieces, mut tracks) = (Vec::new(), Vec::new());
        for track in &new.tracks {
            let Some(before) = old_tracks.get(&key(track)) else {
                tracks.push(format!("{track} is new"));
                continue;
            };
            ensure!(
                (before.piece_length, before.unit) == (track.piece_length, track.unit),
                "the pieces of {track} differ in length between the tables: bake both alike"
            );
            let (was, is) = (before.pieces.len(), track.pieces.len());
            if was != is {
                tracks.push(format!("{track} went from {was} pieces to {is}"));
            }
            let cells = |track: &'a Track| track.pieces.iter().map(Cell::of);
            let pairs = cells(before).zip(cells(track)).enumerate();
            let changes = pairs.map(|(piece, (old, new))| Change { track, piece, old, new });
            pieces.extend(changes.filter(|change| change.old != change.new));
        }
        let gone = old.tracks.iter().filter(|track| !new_tracks.contains_key(&key(track)));
        tracks.extend(gone.map(|track| format!("{track} is gone")));
        Ok(Self { old_tracks, pieces, tracks })
    }

    /// A track's pieces in the old table.
    pub fn old_pieces(&self, track: &'a Track) -> &'a [Piece] {
        self.old_tracks.get(&key(track)).map_or(&[], |old| &old.pieces)
    }
}

impl Change<'_> {
    /// `better` or `worse`, where the two cells can be ranked.
    pub fn direction(&self) -> &'static str {
        match (self.old, self.new) {
            (Cell::NoSamples, _) | (_, Cell::NoSamples) => "",
            (Cell::Level(_), _) | (_, Cell::Level(_)) if self.new < self.old => "better",
            (Cell::Level(_), _) | (_, Cell::Level(_)) => "worse",
            _ => "",
        }
    }
}

fn key(track: &Track) -> [String; 2] {
    [&track.name, &track.scenario].map(|name| composed(name))
}
