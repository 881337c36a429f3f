//! What the steps of a frame ask of the game's mixer.

use super::World;
use crate::{Element, Role};
use std::time::Duration;

/// Something for the game's mixer to do. A change is to the element's latest playing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Sound {
    /// Play an `fx` once, or `music` in a loop.
    #[non_exhaustive]
    Play {
        /// Which.
        element: Element,
        /// Linear, from 0 to 1.
        volume: f64,
    },
    /// Go evenly to another volume.
    #[non_exhaustive]
    Fade {
        /// Which.
        element: Element,
        /// Linear, from 0 to 1.
        volume: f64,
        /// How long it takes.
        over: Duration,
    },
    /// Stop.
    #[non_exhaustive]
    Stop {
        /// Which.
        element: Element,
    },
}

/// A [`Sound`] without its volume. That is read when the frame's steps are all done, so that
/// music which fades in from silence starts silent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Request {
    Play,
    Fade,
    Stop,
}

impl World {
    pub(super) fn play(&mut self, element: &Element) {
        if element.role() == Role::Music {
            // Music that starts over keeps its volume.
            if self.music.as_ref() == Some(element) {
                self.requests.push((Request::Stop, element.clone()));
            } else {
                self.stop_music();
            }
            self.music = Some(element.clone());
        }
        self.requests.push((Request::Play, element.clone()));
    }

    pub(super) fn stop_music(&mut self) {
        if let Some(music) = self.music.take() {
            self.part_mut(&music).deactivate();
            self.requests.push((Request::Stop, music));
        }
    }

    /// Replaces what has been asked with the least that takes the mixer from playing `before` to
    /// playing what the world now has.
    pub(crate) fn skip_sounds(&mut self, before: Option<Element>) {
        self.requests
            .retain(|(request, element)| element.role() == Role::Fx && *request != Request::Play);
        if before == self.music {
            self.requests.extend(before.map(|music| (Request::Fade, music)));
        } else {
            self.requests.extend(before.map(|music| (Request::Stop, music)));
            self.requests.extend(self.music.clone().map(|music| (Request::Play, music)));
        }
    }

    /// What has been asked since the last call.
    pub(crate) fn take_sounds(&mut self) -> Vec<Sound> {
        let mut sounds = Vec::new();
        for (request, element) in std::mem::take(&mut self.requests) {
            let level = self.part_mut(&element).level.clone();
            let (volume, end) = level.goal();
            let over = end.saturating_sub(self.now);
            let fade = Sound::Fade { element: element.clone(), volume, over };
            match request {
                Request::Play => {
                    sounds.push(Sound::Play { element, volume: level.at(self.now) });
                    sounds.extend((!over.is_zero()).then_some(fade));
                }
                Request::Fade if sounds.last() == Some(&fade) => {}
                Request::Fade => sounds.push(fade),
                Request::Stop => sounds.push(Sound::Stop { element }),
            }
        }
        sounds
    }
}
