//! The sky, the sea and the light.

use crate::Dice;
use crate::brush::{Painting, Sheet, downward, flat};

pub const PICTURES: &[Painting] = &[
    ("dusk.png", || sky(&[0x232456ff, 0x5b3a78ff, 0xc2587aff, 0xf98f62ff, 0xffd08aff], 40)),
    ("night.png", || sky(&[0x060a1cff, 0x0d1733ff, 0x1a2c50ff, 0x30496cff], 110)),
    ("dawn.png", || sky(&[0x3f74b8ff, 0x7fa8d6ff, 0xe6bfc0ff, 0xffd9a0ff, 0xfff0c4ff], 0)),
    ("sun.png", sun),
    ("clouds.png", clouds),
    ("bolt.png", bolt),
    ("sea.png", sea),
    ("glitter.png", glitter),
    ("waves_far.png", || waves(9.0, 0.050, [0x2b4677ff, 0x1c3159ff])),
    ("waves_middle.png", || waves(14.0, 0.034, [0x203a68ff, 0x132445ff])),
    ("waves_near.png", || waves(21.0, 0.021, [0x162b52ff, 0x091328ff])),
    ("rain.png", rain),
    ("gloom.png", || wash(0x040816ff)),
    ("flash.png", || wash(0x9fb8ffff)),
    ("glow.png", glow),
    ("beam.png", beam),
];

fn sky(colors: &[u32], stars: u32) -> Sheet {
    let (mut sheet, mut dice) = (Sheet::new(1280.0, 720.0, 1.0), Dice(3));
    sheet.rect(0.0, 0.0, 1280.0, 720.0, downward(0.0, 440.0, colors));
    for _ in 0..stars {
        let at = (dice.between(0.0, 1280.0), dice.between(0.0, 110.0 + stars as f32));
        let radius = dice.between(0.5, 1.4);
        sheet.oval(at, radius, radius, flat(0xffffff00 | dice.between(50.0, 220.0) as u32));
    }
    sheet
}

fn wash(rgba: u32) -> Sheet {
    let mut sheet = Sheet::new(16.0, 9.0, 1.0);
    sheet.rect(0.0, 0.0, 16.0, 9.0, flat(rgba));
    sheet
}

fn sun() -> Sheet {
    let mut sheet = Sheet::new(500.0, 500.0, 1.5);
    sheet.glow((250.0, 250.0), 250.0, &[0xffe0a0d0, 0xffc88060, 0xffb87020, 0xffb87000]);
    sheet.oval((250.0, 250.0), 52.0, 52.0, flat(0xfff4d2ff));
    sheet
}

fn clouds() -> Sheet {
    let (mut sheet, mut dice) = (Sheet::new(2800.0, 420.0, 1.0), Dice(11));
    for (belly, top, bottom) in [
        (330.0, 0x1a2440ff, 0x34446aff),
        (255.0, 0x121a30ff, 0x27345aff),
        (175.0, 0x0b1122ff, 0x1b2544ff),
    ] {
        for x in (0..42).map(|puff| 130.0 + 60.0 * puff as f32) {
            // The bank thins out towards its leading end.
            let lift = (x - 1900.0).max(0.0) * 0.42;
            let (y, across) = (belly - lift + dice.between(-30.0, 15.0), dice.between(70.0, 125.0));
            let ink = || downward(belly - 110.0, belly + 60.0, &[top, bottom]);
            sheet.oval((x, y), across, across * 0.45, ink());
            sheet.oval((x, y - 190.0), across, 200.0, ink());
        }
    }
    sheet
}

fn bolt() -> Sheet {
    let (mut sheet, mut dice) = (Sheet::new(240.0, 330.0, 2.0), Dice(8));
    let mut jagged = |(x, y): (f32, f32), drift: f32, joints: u8| -> Vec<_> {
        let joint =
            |at: f32| (x + drift * at + at.min(1.0) * dice.between(-15.0, 15.0), y + 23.0 * at);
        (0..joints).map(f32::from).map(joint).collect()
    };
    let trunk = jagged((140.0, 0.0), -3.0, 15);
    let forks = [jagged(trunk[4], 12.0, 6), jagged(trunk[7], -14.0, 5)];
    for (points, core) in [(&trunk, 3.0), (&forks[0], 1.4), (&forks[1], 1.4)] {
        for (width, ink) in [(7.0, 0x9db8ff20), (3.0, 0xbcd0ff50), (1.0, 0xffffffff)] {
            sheet.line(points.iter().copied(), core * width, flat(ink));
        }
    }
    sheet
}

fn sea() -> Sheet {
    let mut sheet = Sheet::new(2400.0, 240.0, 1.0);
    for (middle, width, height) in
        [(420.0, 260.0, 30.0), (640.0, 150.0, 17.0), (1560.0, 330.0, 36.0)]
    {
        let shore = (-20..=20).map(|at| at as f32 / 20.0).map(|at| {
            let rise = (1.0 - at * at).powi(2) * (1.0 + 0.12 * (at * 9.0).sin());
            (middle + at * width, 42.0 - height * rise)
        });
        sheet.polygon(shore, flat(0x2f3560d0));
    }
    sheet.rect(0.0, 40.0, 2400.0, 200.0, downward(40.0, 170.0, &[0x41548aff, 0x263e6eff]));
    sheet
}

/// The low sun on the water: a wide sheen, and a path of sparks.
fn glitter() -> Sheet {
    let (mut sheet, mut dice) = (Sheet::new(1800.0, 120.0, 2.0), Dice(5));
    sheet.shade(0xffa878c0, |x, y| {
        let [across, down] = [(x - 900.0) / 900.0, y / 120.0];
        ((1.0 - across * across) * (1.0 - down)).powi(2)
    });
    for _ in 0..150 {
        let y = dice.between(1.0, 10.8).powi(2);
        let x = 900.0 + dice.between(-1.0, 1.0) * dice.between(0.3, 1.0) * (60.0 + y * 1.2);
        let ink = flat(0xffd59a00 | dice.between(60.0, 220.0) as u32);
        sheet.oval((x, y), dice.between(6.0, 26.0), 0.6 + y / 110.0, ink);
    }
    sheet
}

fn waves(height: f32, pitch: f32, colors: [u32; 2]) -> Sheet {
    const LENGTH: f32 = 4000.0;
    let mut sheet = Sheet::new(LENGTH, 260.0, 1.5);
    let crest = (0..=1000).map(|at| at as f32 * 4.0).map(|x| {
        let phase = x * pitch + 0.8 * (x * pitch * 0.37).sin();
        // The overtone sharpens the crests and flattens the troughs.
        let lift = phase.cos() + 0.28 * (2.0 * phase).cos() + 0.4 * (x * pitch * 0.23).sin();
        (x, 40.0 - height * 0.7 * lift)
    });
    let outline = crest.clone().chain([(LENGTH, 260.0), (0.0, 260.0)]);
    sheet.polygon(outline, downward(20.0, 170.0, &colors));
    sheet.line(crest, 2.0, downward(40.0 - height, 46.0, &[0xcfe0ffb0, 0x8fb0f010]));
    sheet
}

/// It repeats 180 to the left and 720 down, which is how far the scene moves it.
fn rain() -> Sheet {
    let (mut sheet, mut dice) = (Sheet::new(1460.0, 1440.0, 1.0), Dice(21));
    for _ in 0..420 {
        let (x, y) = (dice.between(0.0, 1640.0), dice.between(0.0, 720.0));
        let (length, alpha) = (dice.between(18.0, 46.0), dice.between(30.0, 110.0) as u32);
        for tile in [-1.0, 0.0, 1.0] {
            let (x, y) = (x - 180.0 * tile, y + 720.0 * tile);
            sheet.line([(x, y), (x - length / 4.0, y + length)], 1.2, flat(0xbcd0f000 | alpha));
        }
    }
    sheet
}

fn glow() -> Sheet {
    let mut sheet = Sheet::new(256.0, 256.0, 1.0);
    let colors =
        [0xfffdf0ff, 0xffe6a0d8, 0xffcc7068, 0xffc06030, 0xffc06014, 0xffc06006, 0xffc06000];
    sheet.glow((128.0, 128.0), 128.0, &colors);
    sheet
}

/// It starts in the middle of its picture, which is what a picture turns about.
fn beam() -> Sheet {
    let mut sheet = Sheet::new(3200.0, 340.0, 0.5);
    sheet.shade(0xffeeb0e8, |x, y| {
        let along = 1.0 - x / 1600.0;
        let across = (y - 170.0) / (6.0 + 160.0 * along);
        let profile = (1.0 - across * across).max(0.0).powi(2);
        if along > 0.0 { profile * (1.0 - along).sqrt() / (1.0 + 1.2 * along) } else { 0.0 }
    });
    sheet
}
