//! Which of a game's textures are only steps on the way to its next picture. An engine draws its
//! scene on one, and copies that to the window, so leaving out the copy alone would save nothing.

use crate::Target;
use std::collections::BTreeMap;

/// For how many pictures a texture must be drawn on, and the most that may pass without that. A
/// swap chain's images take turns.
const PICTURES: u64 = 8;

/// What a game has drawn on of late.
#[derive(Default)]
pub struct Targets {
    pictures: u64,
    uses: BTreeMap<u64, Use>,
}

struct Use {
    last: u64,
    count: u64,
}

impl Targets {
    /// Notes that the game draws on a texture. One that it draws on for every picture is as good as
    /// the window.
    pub fn begin(&mut self, texture: u64) -> Target {
        let now = self.pictures;
        let used = self.uses.entry(texture).or_insert(Use { last: now, count: 0 });
        used.count += u64::from(std::mem::replace(&mut used.last, now) != now);
        if used.count >= PICTURES { Target::Window } else { Target::Texture }
    }

    pub(crate) fn end_picture(&mut self) {
        self.pictures += 1;
        self.uses.retain(|_, used| self.pictures - used.last <= PICTURES);
    }
}

#[test]
fn a_texture_is_as_good_as_the_window_only_while_it_is_drawn_on_for_each_picture() {
    let mut targets = Targets::default();
    let mut draw = |textures: &[u64]| {
        let last = textures.iter().map(|&texture| targets.begin(texture)).last();
        targets.end_picture();
        last
    };
    assert_eq!(draw(&[7; 100]), Some(Target::Texture));
    assert_eq!((0..20).position(|_| draw(&[7]) == Some(Target::Window)), Some(7));
    assert_eq!(draw(&[7, 8]), Some(Target::Texture));
    (0..8).for_each(|_| _ = draw(&[]));
    assert_eq!(draw(&[7]), Some(Target::Texture));
}
