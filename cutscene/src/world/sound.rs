//! What the steps of a frame ask of the game's mixer.

use super::World;
use crate::{Element, Role};
use std::collections::HashSet;
use std::time::Duration;

/// Something for the game's mixer to do. A change is to the element's latest playing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SoundRequest {
    /// Play an `fx` once, or `music` in a loop.
    #[non_exhaustive]
    Play {
        /// Which.
        element: Element,
        /// Linear, from 0 to 1.
        volume: f64,
    },
    /// Go evenly from the volume that is heard to another.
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

/// A [`SoundRequest`] without its volume. That is read when the frame's steps are all done, so that
/// music which fades in from silence starts silent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Request {
    Play,
    /// A fade that does not start from the volume that is heard.
    Jump,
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
    pub(crate) fn take_sounds(&mut self) -> Vec<SoundRequest> {
        let requests = std::mem::take(&mut self.requests);
        // A start or a jump takes care of the fades of its frame.
        let leading = requests.iter().filter(|it| matches!(it.0, Request::Play | Request::Jump));
        let leading: HashSet<_> = leading.map(|(request, element)| (*request, element)).collect();
        let mut faded = HashSet::new();
        let mut sounds = Vec::new();
        for (request, element) in &requests {
            let now = self.now;
            let part = self.part_mut(element);
            let (volume, (goal, end)) = (part.level.at(now), part.level.goal());
            let over = end.saturating_sub(now);
            let fade = |volume, over| SoundRequest::Fade { element: element.clone(), volume, over };
            let is_asked = |request| leading.contains(&(request, element));
            match request {
                Request::Stop => sounds.push(SoundRequest::Stop { element: element.clone() }),
                Request::Play => {
                    sounds.push(SoundRequest::Play { element: element.clone(), volume });
                    sounds.extend((!over.is_zero()).then(|| fade(goal, over)));
                }
                _ if !part.active || is_asked(Request::Play) || !faded.insert(element) => {}
                // A mixer takes a moment to jump without a click, and a fade would cut that short.
                _ if is_asked(Request::Jump) && !over.is_zero() => {
                    sounds.push(fade(volume, Duration::ZERO));
                    self.requests.push((Request::Fade, element.clone()));
                }
                _ => sounds.push(fade(goal, over)),
            }
        }
        sounds
    }
}
