use super::{BOTH, production, write_square};
use crate::support::Scratch;
use image::RgbaImage;

const RED: [u8; 3] = [200, 0, 0];
const BLUE: [u8; 3] = [0, 0, 100];
const HERO: &str = r#"<entity ID="1" x="20" y="40" image="red.png"/>"#;

/// A stage with a blue background.
fn blue_production(steps: &str, cast: &str) -> Scratch {
    let scratch = production(steps, cast);
    write_square(&scratch, "red.png", RED);
    write_square(&scratch, "blue.png", BLUE);
    scratch.write(
        "stage.xml",
        scratch.text("stage.xml").replace("<stage", "<stage background='blue.png'"),
    );
    scratch
}

fn frames(scratch: &Scratch, (width, height): (u32, u32), options: &str) -> Vec<RgbaImage> {
    let play = format!("play a.take --format rgba --size {width}x{height} {options}");
    let script =
        format!("cutscene run {BOTH} --fps 10 -o a.take; {play} -- cutscene stage stage.xml");
    let bytes = scratch.sh(&script).ok().stdout;
    let frames = bytes.chunks((width * height * 4) as usize);
    frames.map(|frame| RgbaImage::from_vec(width, height, frame.to_vec()).unwrap()).collect()
}

/// The left, top, width and height of what has a colour.
fn extent(frame: &RgbaImage, color: [u8; 3]) -> [u32; 4] {
    let found = || frame.enumerate_pixels().filter(|(_, _, pixel)| pixel.0[..3] == color);
    let (xs, ys) = (|| found().map(|it| it.0), || found().map(|it| it.1));
    let (left, top) = (xs().min().expect("the colour is there"), ys().min().unwrap());
    [left, top, xs().max().unwrap() + 1 - left, ys().max().unwrap() + 1 - top]
}

#[test]
fn a_sprite_is_where_the_scene_has_it_at_any_size_speed_and_start() {
    let steps = r#"<step type="move" x="60" duration="300"><entity ID="1"/></step>
        <step type="wait" duration="200"><step type="marker" name="late"/></step>"#;
    let scratch = blue_production(steps, HERO);
    let lefts = |options| -> Vec<_> {
        frames(&scratch, (200, 100), options).iter().map(|frame| extent(frame, RED)[0]).collect()
    };
    assert_eq!(lefts(""), [20, 40, 60, 80]);
    assert_eq!(lefts("--from late"), [60, 80]);
    assert_eq!(lefts("--speed 0.5")[..7], [20, 30, 40, 50, 60, 70, 80]);

    let tall = &frames(&scratch, (400, 300), "")[0];
    assert_eq!((extent(tall, RED), extent(tall, BLUE)), ([40, 130, 20, 20], [0, 50, 400, 200]));
}

#[test]
fn the_camera_pans_zooms_and_fades_the_world_but_not_the_ui() {
    let steps = r#"<step type="move_to" x="60" y="50" duration="100"><camera/>
        <step type="zoom" to="2" duration="100"><camera/>
        <step type="fade" to="0" duration="200"><camera/></step></step></step>"#;
    let scratch =
        blue_production(steps, &format!(r#"{HERO}<UI_element ID="1" x="150" image="green.png"/>"#));
    write_square(&scratch, "green.png", [0, 90, 0]);
    let frames = frames(&scratch, (200, 100), "");
    assert_eq!(extent(&frames[1], RED), [60, 40, 10, 10]);
    assert_eq!(extent(&frames[2], RED), [20, 30, 20, 20]);
    assert!(frames[3].get_pixel(30, 40)[0].abs_diff(100) <= 1);
    assert_eq!(frames[4].get_pixel(30, 40).0[..3], [0; 3]);
    assert!(frames.iter().all(|frame| extent(frame, [0, 90, 0]) == [150, 0, 10, 10]));
}

#[test]
fn text_is_typed_into_a_box_that_grows_by_lines() {
    let steps = r#"<step type="wait" duration="100">
        <step type="text" text="HH\nHH HH HH" duration="200"><UI_element ID="1"/></step></step>"#;
    let cast =
        r##"<UI_element ID="1" x="10" text="HH" width="100" font_size="20" box="#c80000"/>"##;
    let frames = frames(&blue_production(steps, cast), (200, 100), "");
    assert_eq!(extent(&frames[0], RED), [10, 0, 100, 46]);
    assert_eq!(extent(&frames[1], RED), [10, 0, 100, 98]);
    let inked = |frame: &RgbaImage| frame.pixels().filter(|pixel| pixel[1] > 127).count() as f32;
    let words: Vec<_> = frames.iter().map(|it| (inked(it) / inked(&frames[0])).round()).collect();
    assert_eq!(words, [1.0, 0.0, 2.0, 4.0]);
}

#[test]
fn a_word_that_is_wider_than_its_box_is_broken() {
    let cast = r##"<UI_element ID="1" text="ÉÉÉÉÉÉÉÉ" width="100" font_size="20" box="#c80000"/>"##;
    let frame = &frames(&blue_production("", cast), (200, 100), "")[0];
    assert_eq!(extent(frame, RED), [0, 0, 100, 72]);
}

#[test]
fn a_picture_is_copied_cut_enlarged_turned_and_faded_exactly() {
    const GREEN: [u8; 3] = [0, 80, 0];
    let rows: [(&str, &[[u8; 3]]); 6] = [
        ("x='1'", &[BLUE, RED, GREEN, BLUE]),
        ("x='-1'", &[GREEN, BLUE]),
        ("width='4'", &[RED, [150, 20, 0], [50, 60, 0], GREEN, BLUE]),
        ("turn='180'", &[GREEN, RED, BLUE]),
        ("opacity='0.5'", &[[100, 0, 50], [0, 40, 50]]),
        ("zoom='0'", &[BLUE, BLUE]),
    ];
    let entity =
        |(row, (how, _))| format!("<entity ID='{row}' y='{}' image='a.png' {how}/>", row * 9);
    let scratch = blue_production("", &(0..).zip(rows).map(entity).collect::<String>());
    let picture = image::RgbImage::from_vec(2, 1, [RED, GREEN].concat()).unwrap();
    picture.save(scratch.path("a.png")).unwrap();
    let frame = &frames(&scratch, (200, 100), "")[0];
    for (row, (how, expected)) in (0..).zip(rows) {
        for (x, color) in (0..).zip(expected) {
            assert_eq!(&frame.get_pixel(x, row * 9).0[..3], color, "{how}, pixel {x}");
        }
    }
}

#[test]
fn missing_art_is_a_labelled_placeholder() {
    let scratch = blue_production("", r#"<entity ID="1" x="20" y="10" image="gone.png"/>"#);
    let frame = &frames(&scratch, (200, 100), "")[0];
    let label = frame.pixels().filter(|pixel| pixel.0[..3].iter().all(|&it| it < 90)).count();
    assert!(label > 100, "{label} dark pixels");
    let [left, top, width, height] =
        extent(frame, frame.get_pixel(22, 12).0[..3].try_into().unwrap());
    assert!((left, top) == (20, 10) && width > 80 && height > 50, "{width}x{height}");
    let run = scratch.sh("play a.take --format rgba -- cutscene stage stage.xml");
    run.ok().says("cannot draw gone.png: the file is missing");
}

#[test]
fn a_stage_by_itself_says_what_it_needs() {
    production("", "").sh("cutscene stage stage.xml").exits(2).says("--watch SCENE.xml");
}
