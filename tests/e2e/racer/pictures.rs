//! What the racer draws for `play`.

use super::record;
use crate::support::Scratch;

const WIDTH: usize = 320;
const HEIGHT: usize = 180;

fn under_way(flags: &str) -> Scratch {
    let scratch = Scratch::new();
    record(&scratch, "0 tap skip\n12s end", flags);
    scratch
}

fn pictures(scratch: &Scratch, options: &str, flags: &str) -> Vec<Vec<u8>> {
    let play = format!("play run.take --format rgba --size {WIDTH}x{HEIGHT} {options}");
    let bytes = scratch.sh(&format!("{play} -- retake racer {flags}")).ok().stdout;
    bytes.chunks(WIDTH * HEIGHT * 4).map(Vec::from).collect()
}

fn picture(scratch: &Scratch, options: &str, flags: &str) -> Vec<u8> {
    pictures(scratch, &format!("--from 400 --to 401 {options}"), flags).remove(0)
}

/// The mean difference of a channel, in levels.
fn difference(a: &[u8], b: &[u8]) -> f32 {
    a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>() as f32 / a.len() as f32
}

#[test]
fn slow_motion_is_drawn_between_the_steps() {
    let scratch = under_way("");
    let whole = pictures(&scratch, "--from 400 --to 402", "");
    let slow = pictures(&scratch, "--from 400 --to 402 --speed 0.25", "");
    assert_eq!(slow.len(), 8);
    assert!(slow[0] == whole[0] && slow[4] == whole[1]);
    let away: Vec<_> = slow.iter().map(|picture| difference(picture, &slow[0])).collect();
    assert!(away.is_sorted_by(|a, b| a < b), "{away:?}");
}

#[test]
fn a_range_from_a_snapshot_equals_that_of_a_run_from_the_start() {
    let scratch = under_way("");
    let sought = pictures(&scratch, "--from 605 --to 608", "");
    let snapshots = "retake dump run.take | grep -c '^{[^{]*\"snapshot\"'";
    assert_eq!(scratch.sh(snapshots).ok().text(), "2\n");
    scratch.sh("retake dump run.take | grep -v '^{[^{]*\"snapshot\"' | retake load -o b; mv b run.take").ok();
    assert!(sought == pictures(&scratch, "--from 605 --to 608", ""));
}

#[test]
fn options_change_the_camera_and_hide_the_hud() {
    let scratch = under_way("");
    let cameras = ["chase", "bumper", "front", "helicopter", "trackside"];
    let shots = cameras.map(|name| picture(&scratch, &format!("--option camera={name}"), ""));
    assert!(shots.windows(2).all(|pair| difference(&pair[0], &pair[1]) > 5.0));

    let bare = picture(&scratch, "--option hud=off", "");
    let middle = WIDTH * 4 * HEIGHT / 3..WIDTH * 4 * HEIGHT * 2 / 3;
    assert!(bare != shots[0] && bare[middle.clone()] == shots[0][middle]);

    let play = "play run.take --size 16x16 --option camera=drone -o run.nut -- retake racer";
    scratch.sh(play).exits(1).says("no camera \"drone\": choose from");
}

#[test]
fn a_larger_picture_shows_the_same_and_is_as_sharp() {
    let scratch = under_way("");
    let play = "play run.take --from 400 --to 401 --format rgba --size 1280x720 -- retake racer";
    let (small, large) = (picture(&scratch, "", ""), scratch.sh(play).ok().stdout);
    assert!(difference(&small, &picture(&scratch, "--supersample 4", "")) < 2.0);
    let steepest = |picture: &[u8]| {
        let steps = picture.iter().zip(&picture[4..]).filter(|(a, b)| a.abs_diff(**b) > 100);
        steps.count()
    };
    // Scaled up, no edge would be that steep. Drawn, each is four times as long.
    assert!(steepest(&large) > 3 * steepest(&small));
}

#[test]
fn a_table_lowers_the_resolution_of_the_world_and_not_of_the_hud() {
    let scratch = under_way("");
    let table = "track,scenario,piece,percent\nalpine,rivals,0,50\nalpine,alone,0,70\n";
    scratch.write("table.csv", table);
    let (full, baked) = (picture(&scratch, "", ""), picture(&scratch, "", "--table table.csv"));
    assert!(baked == picture(&scratch, "--option percent=50", ""));
    assert!((0.3..6.0).contains(&difference(&full, &baked)));
    // The place is solid white on red, in the top left corner.
    let white = |picture: &[u8]| {
        let corner = (8..24).flat_map(|y| (11..25).map(move |x| (y * WIDTH + x) * 4));
        corner.filter(|&at| picture[at..at + 3] == [255; 3]).collect::<Vec<_>>()
    };
    assert!(white(&full).len() > 10 && white(&full) == white(&baked));

    scratch.write("over.csv", "track,piece,percent\nalpine,0,150\n");
    let over =
        "play run.take --to 1 --size 32x18 --profile lap.csv -- retake racer --table over.csv";
    scratch.sh(over).ok();
    assert!(scratch.text("lap.csv").contains(",100,"), "it draws no more than the full size");

    scratch.write("other.csv", "track,piece,percent\nmoon,0,50\n");
    scratch.sh("retake racer --headless --table other.csv").exits(2).says("none of the tracks");
}

#[test]
fn a_profile_has_a_row_for_each_frame_with_its_place_scenario_and_percentage() {
    for (rivals, scenario) in [(0, "alone"), (5, "rivals")] {
        let game = format!("--track canyon --rivals {rivals}");
        let scratch = under_way(&game);
        let play = "play run.take --from 400 --to 420 --size 160x90 --profile lap.csv";
        scratch.sh(&format!("{play} -- retake racer {game} --percent 70")).ok();
        let profile = scratch.text("lap.csv");
        let rows: Vec<Vec<_>> = profile.lines().map(|row| row.split(',').collect()).collect();
        assert_eq!(rows[0], ["track", "scenario", "distance", "percent", "cpu_ms", "gpu_ms"]);
        assert_eq!(rows.len(), 21);
        let number = |row: &[&str], column: usize| row[column].parse::<f32>().unwrap();
        assert!(rows[1..].is_sorted_by(|a, b| number(a, 2) < number(b, 2)));
        for row in &rows[1..] {
            assert_eq!([row[0], row[1], row[3]], ["canyon", scenario, "70"]);
            assert!(number(row, 4) > 0.0 && number(row, 5) > 0.0, "{row:?}");
        }
    }
}

#[test]
fn several_percentages_are_timed_in_each_frame_and_the_last_is_shown() {
    let scratch = under_way("");
    let script = "play='play run.take --from 400 --to 402 --size 64x36'
        $play -o one.nut -- retake racer --percent 70
        $play -o all.nut --profile lap.csv -- retake racer --percent 100,50,70
        cmp one.nut all.nut && cut -d, -f4 lap.csv | xargs";
    assert_eq!(scratch.sh(script).ok().text(), "percent 100 50 70 100 50 70\n");
}

#[test]
fn a_table_sets_the_percentage_piece_by_piece() {
    let scratch = under_way("");
    scratch.write("table.csv", "track,piece,percent\nalpine,0,50\nalpine,1,80\nalpine,2,100\n");
    let play = "play run.take --from 5s --to 7s --size 32x18 --profile lap.csv";
    scratch.sh(&format!("{play} -- retake racer --table table.csv")).ok();
    let mut percents = Vec::new();
    for row in scratch.text("lap.csv").lines().skip(1) {
        let numbers: Vec<f32> = row.split(',').skip(2).map(|it| it.parse().unwrap()).collect();
        assert_eq!(numbers[1], if numbers[0] < 150.0 { 50.0 } else { 80.0 }, "{row}");
        percents.push(numbers[1]);
    }
    percents.dedup();
    assert_eq!(percents, [50.0, 80.0]);
}
