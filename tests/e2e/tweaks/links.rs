//! Sheets on the web.

use super::server::{Answer, Server};
use super::*;

const TAB: &str = "ID/edit?gid=7#gid=7";

fn with_a_take() -> Scratch {
    let scratch = with_dial();
    scratch.sh("rec -o a.take --headless --frames 1 -- ./dial").ok();
    scratch
}

fn play(server: &Server, page: &str) -> String {
    format!("{NO_PROXY} play a.take --verify {} -- ./dial", server.option(page))
}

#[test]
fn a_link_is_watched_and_the_game_outlasts_its_going_private() {
    let (scratch, server) = (with_dial(), Server::start(Answer::Csv("grip,2")));
    let rec = record_live(&scratch, &server.option(TAB), "60 2 5 0 Ada");
    server.set(Answer::SignInPage);
    wait_to_hear(&rec, "Anyone with the link");
    server.set(Answer::Csv("grip,\"2,5\""));
    wait_to_feel(&scratch, "60 2.5 5 0 Ada");
    server.set(Answer::Status(500));
    stop_and_replay(&scratch, rec);
    assert_eq!(felt(&scratch).1, ["60 2 5 0 Ada", "60 2.5 5 0 Ada"]);
}

#[test]
fn a_server_that_asks_for_a_pause_is_left_alone_until_it_is_over() {
    let (scratch, server) = (with_dial(), Server::start(Answer::TooManyRequests("3600")));
    let patient = record_live(&scratch, &server.option(TAB), "60 1 5 0 Ada");
    server.set(Answer::Csv("grip,2"));

    // This one starts later, and has been back twice by the end.
    let (other_scratch, other) = (with_dial(), Server::start(Answer::TooManyRequests("1")));
    let rec = record_live(&other_scratch, &other.option(TAB), "60 1 5 0 Ada");
    for (sheet, values) in [("grip,3", "60 3 5 0 Ada"), ("grip,4", "60 4 5 0 Ada")] {
        other.set(Answer::Csv(sheet));
        wait_to_feel(&other_scratch, values);
    }
    stop_and_replay(&other_scratch, rec);

    assert!(stop_and_replay(&scratch, patient).contains("HTTP 429"));
    assert_eq!(felt(&scratch).1, ["60 1 5 0 Ada"]);
}

#[test]
fn each_refusal_names_its_cause() {
    let (scratch, server) = (with_a_take(), Server::start(Answer::Csv("rivals,2")));
    scratch.sh(&play(&server, "e/ID/pubhtml?gid=7&single=true")).ok();
    assert_eq!(felt(&scratch).1, ["60 1 2 0 Ada"]);
    for (page, answer, message) in [
        (TAB, Answer::Status(401), "is private (HTTP 401): share it with"),
        (TAB, Answer::Status(403), "is private (HTTP 403)"),
        (TAB, Answer::SignInPage, "If the sheet is private, share it"),
        (TAB, Answer::Status(429), "asks for a pause in requests (HTTP 429)"),
        (TAB, Answer::Status(500), "500"),
        ("ID/edit#gid=8", Answer::Csv(""), "has no tab with that gid"),
        ("OTHER/edit", Answer::Csv(""), "does not exist (HTTP 404)"),
    ] {
        server.set(answer);
        scratch.sh(&play(&server, page)).exits(2).says(page).says(message);
    }
}

#[test]
fn a_silent_server_times_out_and_holds_up_no_frame() {
    let scratch = with_a_take();
    let stalled = scratch.spawn(&play(&Server::start(Answer::Stall), TAB));

    let (scratch, server) = (with_dial(), Server::start(Answer::Csv("grip,2")));
    let rec = record_live(&scratch, &format!("--fps 10 {}", server.option(TAB)), "60 2 5 0 Ada");
    server.set(Answer::Silence);
    wait_to_hear(&rec, "timed out after 10 s");
    let said = stop_and_replay(&scratch, rec);
    assert!(said.contains("the game keeps its last good values"), "{said}");
    assert_eq!(felt(&scratch).1, ["60 2 5 0 Ada"]);
    // Had the game waited too, it would have run for no more than the two seconds before.
    let frames = scratch.sh("retake info --json a.take").ok().json()["frames"].as_u64().unwrap();
    assert!(frames > 40, "{frames}");

    stalled.wait().exits(2).says("timed out after 10 s");
}
