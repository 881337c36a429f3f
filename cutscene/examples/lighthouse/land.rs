//! The headland, and who is on and off it.

use crate::Dice;
use crate::brush::{Painting, Sheet, downward, flat, ramp};

pub const PICTURES: &[Painting] = &[
    ("headland.png", headland),
    ("tower.png", tower),
    ("window.png", window),
    ("rocks.png", rocks),
    ("boat.png", boat),
    ("keeper.png", keeper),
    ("gulls.png", gulls),
];

const TIMBER: u32 = 0x231a26ff;
const IRON: u32 = 0x1c1a2cff;
const UNLIT: u32 = 0x2a2c48ff;

/// With the jetty at its left and the cottage on top. The turf is at 100.
fn headland() -> Sheet {
    let mut sheet = Sheet::new(1200.0, 360.0, 2.0);
    sheet.rect(10.0, 238.0, 220.0, 7.0, flat(TIMBER));
    for x in [16.0, 62.0, 108.0, 154.0] {
        sheet.rect(x, 226.0, 6.0, 110.0, flat(TIMBER));
    }
    let edge = [
        (140.0, 360.0),
        (168.0, 262.0),
        (196.0, 232.0),
        (204.0, 178.0),
        (232.0, 150.0),
        (240.0, 108.0),
    ];
    let top = [(270.0, 100.0), (640.0, 100.0), (800.0, 78.0), (1000.0, 88.0), (1200.0, 60.0)];
    let outline = edge.into_iter().chain(top).chain([(1200.0, 360.0)]);
    sheet.polygon(outline, downward(90.0, 300.0, &[0x4a3b5cff, 0x221f3cff]));
    let mut dice = Dice(2);
    for facet in 0..70 {
        let (x, y) = (dice.between(262.0, 1200.0), dice.between(112.0, 260.0));
        let (width, height) = (dice.between(14.0, 44.0), dice.between(30.0, 90.0));
        let corners = [
            (x, y),
            (x + width, y + 9.0),
            (x + width * 0.4, y + height),
            (x - 14.0, y + height * 0.6),
        ];
        sheet.polygon(corners, flat(if facet % 2 == 0 { 0xffc0a00e } else { 0x0a08202c }));
    }
    sheet.line(edge, 3.0, downward(100.0, 300.0, &[0xf0a48890, 0xf0a48800]));
    sheet.line(
        [(238.0, 108.0)].into_iter().chain(top.map(|(x, y)| (x, y + 3.0))),
        10.0,
        flat(0x33504cff),
    );

    for (x, ground, height) in [(690.0, 96.0, 62.0), (728.0, 92.0, 84.0), (770.0, 86.0, 56.0)] {
        for tier in [0.0, 0.25, 0.5] {
            let (base, reach) = (ground - height * tier, height * 0.3 * (1.0 - tier));
            let fir = [(x - reach, base), (x, base - height * 0.5), (x + reach, base)];
            sheet.polygon(fir, flat(0x1f3438ff));
        }
    }
    sheet.rect(590.0, 18.0, 12.0, 30.0, flat(0x54404eff));
    sheet.rect(
        510.0,
        56.0,
        110.0,
        44.0,
        ramp((510.0, 0.0), (620.0, 0.0), &[0xe0c4b8ff, 0x9c8ca4ff]),
    );
    sheet.polygon([(500.0, 58.0), (524.0, 26.0), (606.0, 26.0), (630.0, 58.0)], flat(0x7c3444ff));
    sheet.rect(524.0, 70.0, 17.0, 30.0, flat(TIMBER));
    for x in [558.0, 590.0] {
        sheet.rect(x, 68.0, 16.0, 15.0, flat(0xffd27aff));
    }
    sheet
}

/// The lamp is at 50, 45, and the windows are 42 apart.
fn tower() -> Sheet {
    let mut sheet = Sheet::new(100.0, 280.0, 3.0);
    let reach = |y: f32| 20.0 + (y - 70.0) * 0.065;
    for band in 0..5 {
        let [top, bottom] = [band, band + 1].map(|band| 70.0 + 42.0 * band as f32);
        let corners = [(-1.0, top), (1.0, top), (1.0, bottom), (-1.0, bottom)];
        let paint = [[0xfff0e0ff, 0xdccad0ff, 0x8884a8ff], [0xf0645cff, 0xbc4050ff, 0x682c4cff]];
        let ink = ramp((20.0, 0.0), (82.0, 0.0), &paint[band % 2]);
        sheet.polygon(corners.map(|(side, y)| (50.0 + side * reach(y), y)), ink);
    }
    for y in [83.0, 125.0, 167.0, 209.0] {
        pane(&mut sheet, (50.0, y + 8.0), UNLIT);
    }
    sheet.oval((50.0, 256.0), 9.0, 9.0, flat(TIMBER));
    sheet.rect(41.0, 256.0, 18.0, 24.0, flat(TIMBER));
    sheet.rect(34.0, 28.0, 32.0, 36.0, flat(0x8fa4d070));
    sheet.oval((50.0, 45.0), 7.0, 10.0, flat(0x59608aff));
    for x in [33.0, 43.5, 54.5, 65.0] {
        sheet.rect(x, 28.0, 2.0, 36.0, flat(IRON));
    }
    sheet.polygon(
        [(27.0, 30.0), (40.0, 15.0), (50.0, 10.0), (60.0, 15.0), (73.0, 30.0)],
        flat(0x7c3444ff),
    );
    sheet.line([(50.0, 2.0), (50.0, 11.0)], 2.0, flat(IRON));
    sheet.polygon([(19.0, 64.0), (81.0, 64.0), (72.0, 73.0), (28.0, 73.0)], flat(IRON));
    sheet.line([(20.0, 64.0), (20.0, 54.0), (80.0, 54.0), (80.0, 64.0)], 1.4, flat(IRON));
    sheet
}

fn pane(sheet: &mut Sheet, (x, y): (f32, f32), rgba: u32) {
    sheet.oval((x, y - 3.0), 5.0, 5.0, flat(rgba));
    sheet.rect(x - 5.0, y - 3.0, 10.0, 11.0, flat(rgba));
}

fn window() -> Sheet {
    let mut sheet = Sheet::new(60.0, 60.0, 3.0);
    sheet.glow((30.0, 30.0), 30.0, &[0xffc868b0, 0xffc86838, 0xffc86800]);
    pane(&mut sheet, (30.0, 30.0), 0xffeeb0ff);
    sheet
}

fn rocks() -> Sheet {
    let mut sheet = Sheet::new(280.0, 180.0, 2.0);
    for (x, peak, reach) in [(205.0, 72.0, 50.0), (60.0, 84.0, 52.0), (130.0, 8.0, 66.0)] {
        let ridge = [
            (x - reach, 180.0),
            (x - reach * 0.5, peak + 52.0),
            (x - reach * 0.3, peak + 40.0),
            (x, peak),
        ];
        let back =
            [(x + reach * 0.3, peak + 22.0), (x + reach * 0.45, peak + 66.0), (x + reach, 180.0)];
        sheet.polygon(ridge.into_iter().chain(back), flat(0x15162cff));
        let face = [(x, peak), (x + 5.0, peak + 58.0), (x - 8.0, 180.0)];
        sheet.polygon(face.into_iter().chain(back.into_iter().rev()), flat(0x30304eff));
    }
    sheet
}

/// Its waterline is in the middle of its picture, so that it rocks about that.
fn boat() -> Sheet {
    let mut sheet = Sheet::new(180.0, 300.0, 3.0);
    let canvas = || ramp((30.0, 0.0), (160.0, 0.0), &[0xc8b8b8ff, 0xfff2dcff]);
    let leech = (0..=12)
        .map(|at| at as f32 / 12.0)
        .map(|at| (90.0 - 56.0 * at - 30.0 * at * (1.0 - at), 16.0 + 98.0 * at));
    sheet.polygon(leech.chain([(90.0, 114.0)]), canvas());
    sheet.polygon(
        [(97.0, 28.0), (158.0, 120.0), (124.0, 114.0), (100.0, 116.0), (104.0, 76.0)],
        canvas(),
    );
    sheet.line([(93.0, 6.0), (93.0, 132.0)], 3.0, flat(TIMBER));
    sheet.line([(32.0, 116.0), (93.0, 116.0)], 2.5, flat(TIMBER));
    sheet.polygon([(92.0, 5.0), (72.0, 9.0), (92.0, 14.0)], flat(0xf0645cff));
    sheet.oval((44.0, 130.0), 6.0, 8.0, flat(0xf2b632ff));
    sheet.oval((45.0, 121.0), 3.6, 3.6, flat(0xf0c8a0ff));
    let deck = [(20.0, 130.0), (70.0, 134.0), (120.0, 132.0), (166.0, 122.0)];
    let keel = [(150.0, 148.0), (126.0, 168.0), (50.0, 168.0), (28.0, 154.0)];
    sheet.polygon(deck.into_iter().chain(keel), downward(128.0, 165.0, &[0xc84c48ff, 0x58243cff]));
    sheet.line(deck, 3.0, flat(0xf4e4d0ff));
    sheet.glow((22.0, 120.0), 20.0, &[0xfffbe0ff, 0xffcc7080, 0xffc06020, 0xffc06000]);
    sheet
}

fn keeper() -> Sheet {
    let mut sheet = Sheet::new(40.0, 32.0, 4.0);
    sheet.line([(18.0, 31.0), (24.0, 21.0), (30.0, 30.0)], 2.4, flat(IRON));
    sheet.polygon([(19.0, 10.0), (25.0, 9.0), (32.0, 24.0), (19.0, 24.0)], flat(0xf2b632ff));
    sheet.line([(21.0, 13.0), (12.0, 14.0)], 2.2, flat(0xf2b632ff));
    sheet.oval((21.0, 7.0), 3.2, 3.4, flat(0xf0c8a0ff));
    sheet.polygon([(16.0, 5.5), (19.5, 1.5), (23.5, 2.0), (27.0, 7.5)], flat(0xf2b632ff));
    sheet.glow((11.0, 18.0), 11.0, &[0xfffbe0ff, 0xffcc70a0, 0xffc06028, 0xffc06000]);
    sheet
}

fn gulls() -> Sheet {
    let mut sheet = Sheet::new(170.0, 80.0, 3.0);
    for (x, y, span, lift) in [
        (26.0, 50.0, 15.0, 6.0),
        (76.0, 22.0, 11.0, 2.0),
        (104.0, 60.0, 13.0, 8.0),
        (148.0, 34.0, 9.0, 4.0),
    ] {
        let wings = (-8..=8).map(|at| at as f32 / 8.0);
        let wings =
            wings.map(|at| (x + at * span, y - lift * at.abs() - 4.0 * (at.abs() * 3.0).sin()));
        sheet.line(wings, 1.8, flat(0x2a2140ff));
    }
    sheet
}
