//! The racer in a real window, whose title tells which page is shown.

use super::{durations, info, record};
use crate::support::{Background, Display, Scratch, wait_until};
use std::fs::File;
use std::io::Read;

struct Player<'a> {
    scratch: &'a Scratch,
    game: Background,
    display: Display,
}

impl<'a> Player<'a> {
    /// Starts a game whose only sound device is what `alsa_conf` describes.
    fn start(scratch: &'a Scratch, command: &str, alsa_conf: &str) -> Self {
        scratch.write("../alsa.conf", alsa_conf);
        let display = Display::start(scratch);
        let script = format!("ALSA_CONFIG_PATH=$PWD/../alsa.conf exec {command} --size 128x72");
        let player = Self { scratch, game: scratch.spawn(&display.on(&script)), display };
        player.sees("");
        player.on_window("", "xdotool windowfocus --sync $window");
        player
    }

    fn at_the_title(scratch: &'a Scratch) -> Self {
        Self::start(scratch, "retake racer --replays races", "")
    }

    fn on_window(&self, page: &str, script: &str) -> Option<Vec<u8>> {
        let find = format!("window=$(xdotool search --onlyvisible --name 'Racer.*{page}$')");
        let run = self.scratch.sh(&self.display.on(&format!("{find}; {script}")));
        (run.code == 0).then_some(run.stdout)
    }

    #[track_caller]
    fn sees(&self, page: &str) {
        wait_until(page, || self.on_window(page, "true").is_some());
    }

    #[track_caller]
    fn presses(&self, keys: &str, to_see: &str) {
        self.on_window("", &format!("xdotool key {keys}")).unwrap();
        self.sees(to_see);
    }

    /// Keys for the title screen. The first does nothing there, and ends a demonstration.
    #[track_caller]
    fn chooses(&self, keys: &str, to_see: &str) {
        self.presses(&format!("x {keys}"), to_see);
    }

    fn screenshot(&self) -> Vec<u8> {
        let grab = "-f x11grab -draw_mouse 0 -window_id $window -i $DISPLAY -frames:v 1";
        self.on_window("", &format!("ffmpeg {grab} -f rawvideo -pix_fmt rgb24 -")).unwrap()
    }

    fn quits(self) -> String {
        self.on_window("", "xdotool key x Escape").unwrap();
        self.game.wait().ok().stderr
    }
}

fn save_a_race(scratch: &Scratch, flags: &str) {
    scratch.sh(&format!("retake racer --ai --headless --replays races {flags}")).ok();
}

#[test]
fn a_race_is_chosen_driven_and_saved_and_the_best_lap_comes_back_as_a_ghost() {
    let scratch = Scratch::new();
    save_a_race(&scratch, "--laps 1 --track harbour");
    let player = Player::at_the_title(&scratch);
    player.chooses("Right Return", "Race");
    player.presses("Up", "Race");
    let script = || scratch.sh("retake script races/0002-canyon.take").text();
    wait_until("the key is on disk", || script().contains("press throttle"));
    assert!(!script().contains("skip"), "the key that starts a race must not skip its scene");
    player.presses("Escape", "Title");
    player.chooses("Right Return", "Race against a ghost");
    player.presses("Escape", "Title");
    assert!(player.quits().contains("Saved as races/0002-canyon.take"));
    assert_eq!(info(&scratch, "races/0002-canyon.take")["complete"], true);
    scratch.sh("retake verify races/0002-canyon.take -- retake racer").ok();
}

#[test]
fn a_replay_is_listed_watched_paused_and_sought_in_and_the_title_idles_into_it() {
    let scratch = Scratch::new();
    save_a_race(&scratch, "--laps 9");
    let player = Player::at_the_title(&scratch);
    player.chooses("Down Down Down Return", "Replays");
    player.presses("Return", "Watching");
    let rests_after = |keys: &str, unlike: &[u8]| {
        player.presses(keys, "Watching");
        let mut shown = Vec::new();
        wait_until("the picture rests", || {
            let before = std::mem::replace(&mut shown, player.screenshot());
            before == shown && shown != unlike
        });
        shown
    };
    let paused = rests_after("Right Right space", &[]);
    rests_after("Right", &paused);
    player.presses("Escape", "Replays");
    player.presses("Escape", "Title");
    player.sees("Demonstration");
    player.presses("x", "Title");
    assert!(!player.quits().contains("replay"));
}

#[test]
fn a_key_exports_a_video_and_another_cancels_one() {
    let scratch = Scratch::new();
    record(&scratch, "0 tap skip\n1s end", "");
    scratch.sh("mkdir races; mv run.take races/0001-short.take").ok();
    save_a_race(&scratch, "--laps 9");
    let player = Player::at_the_title(&scratch);
    player.chooses("e", "Exporting");
    let first = player.screenshot();
    wait_until("the export goes on", || player.screenshot() != first);
    player.presses("Escape", "Replays");
    assert_eq!(scratch.list("races"), ["0001-short.take", "0002-alpine.take"]);

    player.presses("Down e", "");
    wait_until("it is saved", || player.game.stderr().contains("Saved races/0001-short.mp4"));
    assert!((durations(&scratch, "races/0001-short.mp4")[0] - 1.0).abs() < 0.001);
    player.presses("Escape", "Title");
    player.quits();
}

#[test]
fn a_take_of_another_version_is_refused_and_the_game_goes_on() {
    let scratch = Scratch::new();
    record(&scratch, "1s end", "");
    let edit = r#"sed '1s/"version":"[^"]*"/"version":"0"/'"#;
    scratch
        .sh(&format!("mkdir races; retake dump run.take | {edit} | retake load -o races/a.take"))
        .ok();
    let player = Player::at_the_title(&scratch);
    player.chooses("Down Down Down Return Return", "Replays");
    player.presses("Escape", "Title");
    assert!(player.quits().contains("another version of the game"));
}

#[test]
fn a_player_under_rec_drives_hears_the_game_and_is_replayed() {
    let scratch = Scratch::new();
    scratch.sh("mkfifo speaker").ok();
    let alsa_conf = "pcm.default { type file; slave.pcm { type null }; file speaker }";
    // Reading and writing, so that opening it never waits.
    let mut speaker = File::options().read(true).write(true).open(scratch.path("speaker")).unwrap();
    let player = Player::start(&scratch, "rec -o live.take -- retake racer", alsa_conf);
    wait_until("the speaker plays", || {
        let mut bytes = vec![0; 1 << 16];
        speaker.read_exact(&mut bytes).unwrap();
        bytes.as_chunks().0.iter().any(|&sample| f32::from_le_bytes(sample).abs() > 0.05)
    });
    player.presses("Return keydown Up keydown Left", "");
    wait_until("the keys are logged", || {
        let takes = scratch.sh("for take in *.take .*.take; do retake script $take || true; done");
        ["press skip", "press throttle", "steer -1"].iter().all(|it| takes.text().contains(it))
    });
    player.quits();
    scratch.sh("play live.take --verify -- retake racer").ok();
}
