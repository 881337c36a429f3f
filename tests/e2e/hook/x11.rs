//! Games that open their window through X, and not through SDL.

use super::{BACKGROUND, SQUARE, WHITE, logged, record, replay, square, steps};
use crate::support::{Display, Scratch, wait_until};
use crate::video::media::Decoded;
use retake_format::Size;

const WAYS: [&str; 4] = ["sleep", "glx", "egl", "vulkan"];

fn game() -> Scratch {
    Scratch::with_game("x11-game")
}

fn log_of(scratch: &Scratch, script: &str, arguments: &str) -> Vec<String> {
    let run = record(scratch, script, &format!("./x11-game sleep log {arguments}")).ok();
    logged(&run.stderr).iter().map(|line| line.split_once(": ").unwrap().1.into()).collect()
}

#[test]
fn every_way_to_draw_gives_each_picture_in_its_own_frame() {
    let scratch = game();
    for way in ["glx", "egl", "vulkan", "vulkan aside sleep", "sleep"] {
        let game = format!("./x11-game {way}");
        let rate = if way.contains("sleep") { 50 } else { 60 };
        record(&scratch, &format!("fps {rate}\n10 tap right\n70 end"), &game).ok();
        let film = replay(&scratch, &game);
        assert_eq!(film.header.size, Size::new(160, 120), "{way}");
        assert_eq!(steps(&film), Vec::from_iter(0..70), "{way}");
        assert_eq!([9, 10].map(|frame| square(&film, frame)), [Some(72), Some(80)], "{way}");
        assert_eq!([film.pixel(0, 80, 60), film.pixel(0, 159, 119)], [SQUARE, BACKGROUND]);
    }
}

#[test]
fn every_way_to_wait_follows_the_clock() {
    let scratch = game();
    for way in ["select", "poll", "epoll", "timerfd", "inline"] {
        let game = format!("./x11-game {way}");
        record(&scratch, "fps 25\n20 end", &game).ok();
        assert_eq!(steps(&replay(&scratch, &game)), Vec::from_iter((1..40).step_by(2)), "{way}");
    }
    record(&scratch, "10 mouse 5 50\n20 end", "./x11-game events").ok();
    let shown = steps(&replay(&scratch, "./x11-game events"));
    assert!(shown[0] == shown[9] && shown[10] == shown[9] + 1 && shown[10] == shown[19]);
}

#[test]
fn a_game_that_spins_on_images_puts_few_of_them() {
    let log = log_of(&game(), "70 end", "fade");
    let images: u32 = log.iter().find_map(|line| line.parse().ok()).unwrap();
    assert!((60..10_000).contains(&images), "{images}");
}

#[test]
fn a_stray_bullet_is_a_desync_and_another_renderer_is_not() {
    let scratch = game();
    for way in WAYS {
        record(&scratch, "120 end", &format!("./x11-game {way}")).ok();
        let verify = format!("play a.take --verify -- ./x11-game {way}");
        scratch.sh(&format!("{verify} bullet")).exits(1).says("the picture diverged");
        scratch.sh(&format!("GALLIUM_DRIVER=softpipe LP_NUM_THREADS=1 {verify}")).ok();
    }
}

#[test]
fn thumbnails_cost_under_10_kb_a_minute() {
    let scratch = game();
    record(&scratch, "fps 2\n1:00 end", "./x11-game vulkan").ok();
    assert_eq!(scratch.sh("retake dump a.take | grep -c thumbnail").ok().text(), "60\n");
    assert!(scratch.read("a.take").len() < 10_000);
}

#[test]
fn keys_text_the_mouse_and_the_window_reach_the_game() {
    let script = "2 tap a\n12 press left_shift\n13 tap 1 silent\n13 type !\n22 release left_shift\n\
        24 press q keycode 97\n26 release q\n28 type ж\n30 mouse 30 40\n32 click right\n\
        34 wheel -1\n42 window blur\n44 window focus\n46 window resize 200x150\n\
        48 window close\n60 end";
    let mut log = log_of(&game(), script, "");
    log.retain(|line| !line.starts_with("release"));
    let expected = "focus; press 38 a [a]; press 50 Shift_L []; press 10 1 [!]; press 24 a [a]; \
        press 208 U0436 [ж]; mouse 30 40; button 3; button 5; blur; focus; size 200x150; close";
    assert_eq!(log.join("; "), expected);
}

#[test]
fn a_captured_mouse_moves_by_its_motion_and_full_screen_is_the_takes_display() {
    let scratch = game();
    let log = log_of(&scratch, "5 mouse 0 0 7 -3\n10 end", "capture");
    assert_eq!(log.last().unwrap(), "mouse 87 57");
    let game = "./x11-game sleep fullscreen";
    scratch.sh(&format!("rec -o a.take --headless --frames 2 --display 320x200 -- {game}")).ok();
    assert_eq!(replay(&scratch, game).header.size, Size::new(320, 200));
}

#[test]
fn a_game_that_has_grabbed_the_server_still_gets_input_and_is_filmed() {
    let (scratch, game) = (game(), "./x11-game sleep grab");
    record(&scratch, "10 tap right\n20 end", game).ok();
    assert_eq!(square(&replay(&scratch, game), 19), Some(80));
}

#[test]
fn only_a_kde_game_finds_a_session_bus() {
    let scratch = game();
    assert_eq!(log_of(&scratch, "2 end", "bus")[0], "no bus");
    scratch.sh("cc -shared -x c /dev/null -o libKF6DBusAddons.so").ok();
    assert_eq!(log_of(&scratch, "2 end", "bus")[0], "registered");
}

#[test]
fn qt_gets_its_random_numbers_from_the_take() {
    let scratch = game();
    for qt in ["qt5", "qt6"] {
        let [first, again, other] =
            [1, 1, 2].map(|seed| log_of(&scratch, &format!("seed {seed}\n2 end"), qt).remove(0));
        assert!(first == again && first != other, "{qt}: {first}, {again}, {other}");
    }
}

#[test]
fn a_task_pool_and_its_addresses_repeat_under_load() {
    let scratch = game();
    let first = record(&scratch, "20 end", "./x11-game sleep pool").ok().stderr;
    assert!(logged(&first).len() > 15);
    let replay = "play a.take --verify -- ./x11-game sleep pool";
    for run in Vec::from_iter((0..8).map(|_| scratch.spawn(replay))) {
        assert_eq!(logged(&run.wait().ok().stderr), logged(&first));
    }
}

#[test]
fn live_play_replays_with_no_display_and_closing_the_window_ends_it() {
    for way in ["glx", "vulkan"] {
        let (scratch, game) = (game(), format!("./x11-game log {way}"));
        let display = Display::start(&scratch);
        let rec = scratch.spawn(&display.on(&format!("exec rec -o a.take -- {game}")));
        let act = |action: &str, effect: &str| {
            display.act(&scratch, "x11-game", action);
            wait_until(effect, || rec.stderr().contains(effect));
        };
        act("mousemove --window $window 30 40", "mouse 30 40");
        act("windowfocus --sync $window key F12 Right", "release 114");
        act("click 1", "button 1");
        let picture =
            "ffmpeg -v error -f x11grab -i $DISPLAY -frames:v 1 -pix_fmt rgb24 -f rawvideo -";
        let shows_square =
            || scratch.sh(&display.on(picture)).stdout.chunks(3).any(|it| it == SQUARE);
        wait_until("the window shows the game", shows_square);
        scratch.sh(&display.on("setxkbmap fr")).ok();
        act("key --window 0 24", "press 24 a [a]");
        scratch.sh(&display.on("./x11-game close-another")).ok();
        let live = rec.wait().ok().says("drawing in software");
        assert!(
            logged(&live.stderr).last().unwrap().ends_with("close") && !live.stderr.contains("F12")
        );
        drop(display);
        let again = scratch.sh(&format!("play a.take --verify -- {game}")).ok();
        assert_eq!(logged(&again.stderr), logged(&live.stderr));
        assert_eq!(
            scratch.sh("retake info a.take --json").ok().json()["markers"][0]["name"],
            "mark1"
        );
    }
}

#[test]
fn capture_jobs_and_shrink_work_as_with_any_game() {
    let scratch = game();
    scratch.write("keys.txt", "5 tap right\n130 end");
    scratch.sh("rec -o a.take --script keys.txt --capture a.nut -- ./x11-game egl").ok();
    assert_eq!(steps(&Decoded::stream(&scratch.read("a.nut"))), Vec::from_iter(0..130));
    scratch.sh("retake render a.take --jobs 2 --preset draft -o a.mp4 -- ./x11-game egl").ok();
    assert_eq!(steps(&Decoded::video(&scratch, "a.mp4")), Vec::from_iter(0..130));

    let game = "./x11-game sleep combination";
    record(&scratch, "2 tap a\n10 tap x\n20 tap b\n30 end", game).exits(1);
    scratch.sh(&format!("retake shrink a.take -o b.take -- {game}")).ok();
    let script = scratch.sh("retake script b.take").ok().text();
    assert!(script.contains(" a") && script.contains(" b") && !script.contains(" x"), "{script}");
}

#[test]
fn a_game_that_cannot_be_seen_is_no_success_and_xvfb_is_named() {
    let scratch = game();
    scratch.sh("rec -o a.take --headless --timeout 1 -- ./x11-game sleep shy").exits(2);
    let without_xvfb = "PATH=$(dirname $(which rec)) rec -o a.take --headless --frames 2";
    scratch.sh(&format!("{without_xvfb} -- ./x11-game")).exits(2).says("the package xvfb");
}

#[test]
fn the_way_to_a_graphics_card_carries_opengl_over_vulkan() {
    let scratch = game();
    record(&scratch, "20 end", "./x11-game glx").ok();
    // Mesa's software Vulkan stands in for the card.
    let play = "LIBGL_ALWAYS_SOFTWARE=1 play a.take --graphics gpu -- ./x11-game glx";
    let run = scratch.sh(play).ok().says("drawing on zink");
    assert_eq!(steps(&Decoded::stream(&run.stdout)), Vec::from_iter(0..20));
    let run = scratch.sh(&format!("VK_ICD_FILENAMES=/dev/null {play}"));
    run.exits(2).says("--graphics software");
}

#[test]
fn godots_physics_repeats_and_its_click_is_on_its_flash() {
    let scratch = Scratch::new();
    scratch.sh(r#"cp -r "$RETAKE_SOURCE/tests/fixtures/godot-game" game"#).ok();
    for game in ["godot3 --path game", "godot3 --path game --render-thread separate"] {
        record(&scratch, "100 tap space\n130 end", game).ok();
        let film = replay(&scratch, game);
        let flash = (0..130).position(|frame| film.pixel(frame, 0, 0) == WHITE).unwrap();
        let click = film.sound.iter().position(|level| level.abs() > 0.01).unwrap();
        let rate = film.sound.len() as f64 * 60.0 / 130.0;
        let lag = click as f64 / rate - flash as f64 / 60.0;
        assert!((100..=101).contains(&flash) && lag.abs() <= 0.025, "{flash}, {lag} s");
        assert!(film.pictures[60] != film.pictures[61]);
        let verify = format!("play a.take --verify -- {game}");
        Vec::from_iter((0..3).map(|_| scratch.spawn(&verify)))
            .into_iter()
            .for_each(|run| _ = run.wait().ok());
    }
}
