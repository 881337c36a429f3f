//! The other tools on a page, and what goes wrong.

use super::{game, record, with_game};
use crate::hook::steps;
use crate::support::wait_until;
use crate::video::media::Decoded;

#[test]
fn capture_jobs_and_doctor_work_as_with_any_game() {
    let (scratch, game) = (with_game(), game("buffer"));
    scratch.write("keys.txt", "fps 10\n5 tap space\n30 end");
    scratch
        .sh(&format!("rec -o a.take --display 160x120 --script keys.txt --capture a.nut -- {game}"))
        .ok();
    assert_eq!(steps(&Decoded::stream(&scratch.read("a.nut"))), Vec::from_iter(0..30));
    scratch.sh(&format!("retake render a.take --jobs 2 --preset draft -o a.mp4 -- {game}")).ok();
    assert_eq!(steps(&Decoded::video(&scratch, "a.mp4")), Vec::from_iter(0..30));
    let findings = scratch.sh("retake doctor --frames 5 -- retake web game").ok().text();
    assert!(
        findings.contains("through a script in") && findings.contains("replays  yes"),
        "{findings}"
    );
}

#[test]
fn an_uncaught_exception_is_logged_with_its_place_fails_verify_and_is_shrunk() {
    let (scratch, game) = (with_game(), game("fault"));
    record(&scratch, "1 press a\n2 press x\n3 press b\n6 end", &game)
        .exits(1)
        .says("frame 3: Uncaught TypeError");
    assert!(scratch.sh("retake dump a.take").ok().text().contains("'thing') at trials.js:"));
    scratch.sh(&format!("retake verify a.take -- {game}")).exits(1);
    scratch.sh(&format!("retake shrink a.take -o b.take -- {game}")).ok();
    let script = scratch.sh("retake script b.take").ok().text();
    assert!(script.contains(" a") && script.contains(" b") && !script.contains(" x"), "{script}");
    assert!(scratch.sh("retake info b.take --json").ok().json()["frames"].as_u64().unwrap() < 4);
}

#[test]
fn what_does_not_replay_is_named_and_no_process_is_left_even_behind_a_launcher() {
    let scratch = with_game();
    let launcher = format!(r#"sh -c "{}; true""#, game("socket"));
    record(&scratch, "1 end", &launcher).ok().says("the game uses WebSocket");
    let any_left = r#"grep -las "$(realpath ..)/tm[p]" /proc/*/cmdline"#;
    wait_until("the browser has ended", || scratch.sh(any_left).stdout.is_empty());
    assert_eq!(scratch.list("../tmp"), [""; 0]);
}

#[test]
fn a_missing_browser_page_or_server_is_named() {
    let scratch = with_game();
    scratch.sh("PATH=$(dirname $(which retake)) retake web game").exits(2).says("install Chromium");
    scratch.sh("retake web game --browser no-such-browser").exits(2).says("no-such-browser");
    scratch.sh("retake web no-such-game").exits(2).says("cannot open no-such-game");
    scratch.sh("mkdir two; touch two/{a,b}.html; retake web two").exits(2).says("a.html, b.html");
    scratch.sh("rec -o a.take -- retake web game").exits(2).says("no display");
    record(&scratch, "1 end", "retake web game --browser false").exits(2).says("did not start");
    let closed = std::net::TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap();
    record(&scratch, "1 end", &format!("retake web http://{closed}/")).exits(2).says("REFUSED");
}
