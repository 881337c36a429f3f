//! Place, lap, times, map and speed.

use super::overlay::{BLUE, GOLD, Overlay, PALE, PANEL, RED, WHITE, clock_text, faded, ordinal};
use super::{View, rgba};
use crate::art::car::LIVERIES;
use crate::art::mesh::rgb;
use crate::maths::ramp;
use crate::race::Race;
use glam::{Vec2, Vec3, vec2};
use retake_canvas::Align::{Centre, Left, Right};

const MARGIN: f32 = 34.0;
/// In m/s.
const END_OF_DIAL: f32 = 80.0;

pub fn draw(overlay: &mut Overlay, view: &View) {
    let race = view.race;
    standing(overlay, race);
    times(overlay, race);
    map(overlay, view);
    speedometer(overlay, race);
    banner(overlay, race);
    if race.is_on_autopilot() && !race.choices.ai && race.finish.is_none() {
        let at = vec2(overlay.extent.x / 2.0, overlay.extent.y - 26.0);
        overlay.text("AUTOPILOT  ·  press an arrow key to drive", at, Centre, 19.0, WHITE);
    }
}

fn standing(overlay: &mut Overlay, race: &Race) {
    let at = |x: f32, y: f32| vec2(MARGIN + x, 28.0 + y);
    overlay.panel(at(0.0, 0.0), vec2(78.0, 72.0), RED);
    overlay.text(&race.place().to_string(), at(37.0, 59.0), Centre, 64.0, WHITE);
    overlay.panel(at(82.0, 0.0), vec2(150.0, 72.0), PANEL);
    let lap = (race.laps_done + 1).min(race.choices.laps);
    overlay.text(&format!("OF {}", race.cars().len()), at(101.0, 27.0), Left, 19.0, PALE);
    overlay.text(&format!("LAP {lap}/{}", race.choices.laps), at(95.0, 59.0), Left, 26.0, WHITE);
}

fn times(overlay: &mut Overlay, race: &Race) {
    let right = overlay.extent.x - MARGIN;
    let elapsed = race.finish.map_or(race.clock, |finish| finish.seconds);
    overlay.panel(vec2(right - 196.0, 28.0), vec2(196.0, 48.0), PANEL);
    overlay.text(&clock_text(elapsed), vec2(right - 20.0, 66.0), Right, 39.0, WHITE);
    let lap = race.finish.and(race.last_lap).unwrap_or(elapsed - race.lap_began);
    for (row, label, seconds, colour) in
        [(0.0, "LAP", Some(lap), WHITE), (1.0, "BEST", race.best_lap, GOLD)]
    {
        let Some(seconds) = seconds else { continue };
        let corner = vec2(right - 176.0 - 6.0 * row, 80.0 + 32.0 * row);
        overlay.panel(corner, vec2(168.0, 28.0), PANEL);
        overlay.text(label, corner + vec2(13.0, 20.0), Left, 15.0, PALE);
        overlay.text(&clock_text(seconds), corner + vec2(155.0, 21.0), Right, 20.0, colour);
    }
}

fn map(overlay: &mut Overlay, &View { race, ghost, .. }: &View) {
    let (track, centre) = (race.track(), vec2(MARGIN + 78.0, overlay.extent.y - MARGIN - 72.0));
    let on_map = |point: Vec3| centre + vec2(point.x, -point.z) * 0.29;
    let outline =
        || track.points().iter().step_by(4).chain(&track.points()[..1]).copied().map(on_map);
    overlay.line(outline(), 10.0, PANEL);
    overlay.line(outline(), 4.0, WHITE);
    overlay.line([-24.0, 24.0].map(|offset| on_map(track.spot(0.0, offset, 0.0))), 3.5, GOLD);
    if let Some(ghost) = ghost {
        overlay.dot(on_map(track.spot(ghost.distance, 0.0, 0.0)), 6.0, faded(BLUE, 0.8));
    }
    for (index, car) in race.cars().iter().enumerate().rev() {
        let at = on_map(track.spot(car.distance, 0.0, 0.0));
        let (radius, rim) = if index == 0 { (6.0, WHITE) } else { (4.5, PANEL) };
        overlay.dot(at, radius + 1.8, rim);
        overlay.dot(at, radius, rgba(rgb(LIVERIES[index].0), 1.0));
    }
}

fn speedometer(overlay: &mut Overlay, race: &Race) {
    let (car, centre) = (race.player(), overlay.extent - MARGIN - 76.0);
    // The dial runs clockwise, from the lower left to the lower right.
    let arc = |radius: f32, share: f32| {
        (0..=32).map(move |step| {
            centre + Vec2::from_angle(2.5 + 4.42 * share * step as f32 / 32.0) * radius
        })
    };
    overlay.dot(centre, 82.0, PANEL);
    overlay.line(arc(69.0, 1.0), 8.0, faded(WHITE, 0.2));
    overlay.line(
        arc(69.0, (car.speed / END_OF_DIAL).min(1.0)),
        8.0,
        if car.boosting { BLUE } else { GOLD },
    );
    overlay.text(
        &format!("{:.0}", car.speed * 3.6),
        centre + vec2(-1.0, 10.0),
        Centre,
        50.0,
        WHITE,
    );
    overlay.text("km/h", centre + vec2(0.0, 30.0), Centre, 15.0, PALE);
    overlay.gauge(centre + vec2(-36.0, 41.0), vec2(72.0, 9.0), car.charge, BLUE);
    overlay.text("BOOST", centre + vec2(0.0, 66.0), Centre, 12.0, BLUE);
}

/// The big words in the middle.
fn banner(overlay: &mut Overlay, race: &Race) {
    let at = overlay.extent * vec2(0.5, 0.2);
    let since_lap = (race.clock - race.lap_began) as f32;
    if let Some(finish) = race.finish {
        let shown = ramp(0.0, 0.3, since_lap);
        let words = if finish.place == 1 {
            "YOU WIN!".into()
        } else {
            format!("{} PLACE", ordinal(finish.place))
        };
        overlay.panel(at - vec2(240.0 * shown, 80.0), vec2(480.0 * shown, 102.0), RED);
        overlay.text(&words, at, Centre, 78.0, faded(WHITE, shown * shown));
    } else if race.clock < 0.0 {
        overlay.text(&(4 - race.lights().max(1)).to_string(), at, Centre, 140.0, WHITE);
    } else if since_lap < 1.5 {
        let (words, size, seconds) = match race.laps_done {
            0 => ("GO!".into(), 140.0, 0.9),
            done if done + 1 == race.choices.laps => ("FINAL LAP".into(), 70.0, 1.5),
            done => (format!("LAP {}", done + 1), 70.0, 1.5),
        };
        overlay.text(
            &words,
            at,
            Centre,
            size,
            faded(GOLD, ramp(seconds, seconds - 0.4, since_lap)),
        );
    }
}
