//! What the server gives, and to whom.

use super::View;
use crate::support::wait_until;
use crate::video::{KEYS, with_take};
use serde_json::json;

#[test]
fn only_the_pages_own_requests_are_answered() {
    let scratch = with_take(KEYS, "");
    let view = View::start(&scratch, "a.take -- ./card");
    let View { host, secret, .. } = &view;
    assert!(host.starts_with("127.0.0.1:") && secret.len() == 33, "{}", view.address);
    let other = View::start(&scratch, "a.take -- ./card");
    let add = r#"{"action": "add", "from": 1, "to": 2}"#;
    let own = format!("Host: {host}");
    for (secret, headers, status) in [
        ("", own.clone(), 403),
        (&other.secret, own.clone(), 403),
        (secret, "Accept: */*".into(), 403),
        (secret, "Host: rebound.test".into(), 403),
        (secret, "Host: localhost.rebound.test".into(), 403),
        (secret, format!("{own}\r\nOrigin: http://{}", other.host), 403),
        (secret, format!("{own}\r\nOrigin: null"), 403),
        (secret, format!("{own}\r\nOrigin: http://{host}"), 200),
    ] {
        assert!(!scratch.path("shots.csv").exists());
        let head = format!("POST /{secret}shots HTTP/1.1\r\n{headers}");
        assert_eq!(view.send(&head, add).0, status, "{head}");
    }
    for (path, status) in
        [("../a.take", 404), ("shots", 404), ("pictures/x", 400), ("pictures/99", 200)]
    {
        assert_eq!(view.ask("GET", path, "").0, status, "{path}");
    }
    let stale = view.ask("POST", "shots", r#"{"action": "remove", "version": "old", "shot": 0}"#);
    assert!(String::from_utf8(stale.1).unwrap().contains("changed by something else"));
    assert_eq!(view.ask("POST", "shots", r#"{"action": "add", "from": 1, "to": 17}"#).0, 400);
    assert_eq!(
        scratch.text("shots.csv"),
        "source,from,to,length,speed,fade,text,focus\na.take,1,2,,,,,\n"
    );
}

#[test]
fn the_timeline_needs_no_game_and_the_preview_is_served_as_it_grows() {
    let scratch = with_take("2 press go\n7 release go\n50 press beep\n200 end", "");
    let view = View::start(&scratch, "a.take -- ./card stall=100");
    let take = view.get("take");
    let lanes =
        json!([{ "name": "beep", "spans": [[50, 200]] }, { "name": "go", "spans": [[2, 7]] }]);
    assert_eq!(
        (&take["lanes"], &take["markers"]),
        (&lanes, &json!([{ "frame": 10, "text": "boss" }]))
    );

    wait_until("a part is there", || view.get("state")["preview"]["frames"].as_u64() > Some(64));
    assert!(!view.ask("GET", "pictures/63", "").1.is_empty());
    assert_eq!(view.get("state")["preview"]["isDone"], false);
    scratch.write("resume", "");
    assert_eq!(view.finished()["frames"], 200);
    // The beep lasts six frames, at a quarter of full scale.
    let levels = view.ask("GET", "levels/0", "").1;
    assert_eq!((levels.len(), levels[48], levels[52], levels[58]), (200, 0, 127, 0));
}

#[test]
fn ctrl_c_leaves_no_unfinished_preview() {
    let scratch = with_take(KEYS, "");
    let view = View::start(&scratch, "a.take -- ./card stall=5");
    wait_until("the game stalls", || scratch.path("stalled").exists());
    view.end();
    assert_eq!(
        [scratch.list("../tmp"), scratch.list("../home/.cache/retake/renders")],
        [[""; 0]; 2]
    );
}

#[test]
fn a_crash_and_a_desync_have_their_places() {
    let scratch = with_take(KEYS, "");
    scratch.sh("rec -o crash.take --script keys.txt -- ./card crash=9").exits(1);
    let view = View::start(&scratch, "crash.take -- ./card crash=9");
    assert_eq!(view.get("take")["faults"][0]["frame"], 9);
    let preview = view.finished();
    assert_eq!((&preview["frames"], &preview["desync"]), (&json!(10), &json!(null)));

    let preview = View::start(&scratch, "a.take -- ./card drift=12").finished();
    assert_eq!([&preview["frames"], &preview["desync"]["frame"]], [16, 12]);
    let preview = View::start(&scratch, "a.take -- sh -c 'echo no level; exit 1'").finished();
    assert!(preview["error"].as_str().unwrap().contains("no level"), "{preview}");
}

#[test]
fn what_cannot_work_is_refused_at_once() {
    let scratch = with_take(KEYS, "");
    let view = View::start(&scratch, "a.take -- ./card");
    let port = view.host.split_once(':').unwrap().1;
    for (arguments, words) in [
        ("keys.txt -- ./card", "keys.txt"),
        ("- -- ./card", "must be a file"),
        ("a.take -- ./no-game", "no such program"),
        ("a.take --shots a.take -- ./card", "a.take"),
        (&format!("a.take --port {port} -- ./card"), "cannot listen on port"),
    ] {
        assert!(
            scratch
                .sh(&format!("retake view --no-open {arguments}"))
                .exits(2)
                .says(words)
                .stdout
                .is_empty()
        );
    }
}
