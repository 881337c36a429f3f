//! Which decoded sounds stay in memory when they are not playing.
//!
//! The first sounds of a mix stay, which for most mixes is all of them. A later one stays only once
//! it has come back, so a mix of many sounds that each play once holds little more than those that
//! are playing.

use super::{Clip, SoundName};
use retake_format::SampleRate;
use std::collections::HashMap;
use std::sync::{Arc, Weak};

/// The room for sounds that may never come back.
const USUAL_ROOM: usize = 24 << 20;
/// The same, if the whole mix is to be made again and again.
const ROOM_FOR_PASSES: usize = 512 << 20;
/// So much more is for sounds that have come back.
const ROOM_FOR_REPEATS: usize = 96 << 20;

pub(super) type Key = (SoundName, SampleRate);

#[derive(Default)]
pub(super) struct Cache {
    /// The period of every sound that has been decoded, and its clip for as long as anyone has it.
    known: HashMap<Key, (u64, Weak<Clip>)>,
    /// With the time of its last use.
    kept: HashMap<Key, (u64, Arc<Clip>)>,
    clock: u64,
    kept_bytes: usize,
    /// The largest clip does not count, so that one track of music does not push out all effects.
    largest_bytes: usize,
    pub expects_passes: bool,
}

impl Cache {
    pub fn clip(&self, key: &Key) -> Option<Arc<Clip>> {
        self.known.get(key)?.1.upgrade()
    }

    pub fn period(&self, key: &Key) -> Option<u64> {
        self.known.get(key).map(|&(period, _)| period)
    }

    pub fn set_period(&mut self, key: Key, period: u64) {
        self.known.entry(key).or_insert((period, Weak::new()));
    }

    /// Whether a sound would be kept after its first use.
    pub fn has_room(&self) -> bool {
        self.kept_bytes - self.largest_bytes < self.room()
    }

    /// Says that a clip is being used, and whether this mix has used it before.
    pub fn touch(&mut self, key: Key, clip: &Arc<Clip>, is_repeat: bool) {
        self.clock += 1;
        if let Some((last_use, _)) = self.kept.get_mut(&key) {
            *last_use = self.clock;
            return;
        }
        self.known.insert(key.clone(), (clip.period, Arc::downgrade(clip)));
        if is_repeat || self.has_room() {
            self.keep(key, self.clock, clip.clone());
        }
        let limit = self.room() + ROOM_FOR_REPEATS;
        if self.kept_bytes - self.largest_bytes > limit {
            // Making much room at once pays for the sorting.
            self.keep_the_latest(limit / 4 * 3);
        }
    }

    fn room(&self) -> usize {
        if self.expects_passes { ROOM_FOR_PASSES } else { USUAL_ROOM }
    }

    fn keep(&mut self, key: Key, last_use: u64, clip: Arc<Clip>) {
        self.kept_bytes += clip.bytes();
        self.largest_bytes = self.largest_bytes.max(clip.bytes());
        self.kept.insert(key, (last_use, clip));
    }

    fn keep_the_latest(&mut self, bytes: usize) {
        let mut all: Vec<_> = self.kept.drain().collect();
        all.sort_unstable_by_key(|&(_, (last_use, _))| last_use);
        (self.kept_bytes, self.largest_bytes) = (0, 0);
        for (key, (last_use, clip)) in all.into_iter().rev() {
            if self.kept_bytes + clip.bytes() - self.largest_bytes.max(clip.bytes()) <= bytes {
                self.keep(key, last_use, clip);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(number: usize) -> Key {
        (
            SoundName { path: number.to_string().into(), hash: None, repeats: false },
            SampleRate(8000),
        )
    }

    /// Uses a clip of so many mebibytes, and gives it as a voice would hold it.
    fn play(cache: &mut Cache, number: usize, mebibytes: usize, is_repeat: bool) -> Arc<Clip> {
        let clip = Arc::new(Clip::of(vec![vec![0.0; mebibytes << 18]], 7));
        cache.touch(key(number), &clip, is_repeat);
        clip
    }

    fn held(cache: &Cache) -> Vec<usize> {
        (0..100).filter(|&number| cache.clip(&key(number)).is_some()).collect()
    }

    #[test]
    fn past_the_room_a_sound_that_played_once_stays_only_while_it_plays() {
        let mut cache = Cache::default();
        play(&mut cache, 0, 200, false);
        (1..99).for_each(|number| drop(play(&mut cache, number, 8, false)));
        let playing = play(&mut cache, 99, 8, false);
        assert_eq!(held(&cache), [0, 1, 2, 3, 99]);
        drop(playing);
        assert_eq!((held(&cache), cache.period(&key(99))), (vec![0, 1, 2, 3], Some(7)));
    }

    #[test]
    fn of_sounds_that_come_back_the_latest_stay() {
        let mut cache = Cache::default();
        for number in [0, 1, 2, 3, 4, 0, 5] {
            play(&mut cache, number, 30, true);
        }
        assert_eq!(held(&cache), [0, 3, 4, 5]);
    }
}
