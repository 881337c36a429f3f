//! The player's handling, as values that a spreadsheet can set.

use crate::race::car::Handling;
use retake_sdk::{Setup, Step};

/// Each value is kept within this factor of its default, where the physics holds.
const LEEWAY: f32 = 5.0;

fn named(handling: &mut Handling) -> [(&'static str, &mut f32); 6] {
    let Handling { top_speed, acceleration, braking, grip, steering, boost } = handling;
    [
        ("top_speed", top_speed),
        ("acceleration", acceleration),
        ("braking", braking),
        ("grip", grip),
        ("steering", steering),
        ("boost", boost),
    ]
}

pub fn declare(setup: Setup) -> Setup {
    let mut stock = Handling::STOCK;
    named(&mut stock).into_iter().fold(setup, |setup, (name, default)| setup.tweak(name, *default))
}

pub fn read(step: &Step) -> Handling {
    let mut handling = Handling::STOCK;
    for (name, value) in named(&mut handling) {
        // Unlike `clamp`, these turn NaN into a number.
        *value = step.tweak::<f32>(name).max(*value / LEEWAY).min(*value * LEEWAY);
    }
    handling
}
