//! Loading, storage and other pages.

use super::{game, log_of, record, with_game};
use crate::hook::{logged, replay, steps};
use crate::support::Display;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{fs, thread};

/// Serves a folder as a development server would, with a seeded delay before each answer.
fn slow_server(folder: PathBuf) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = format!("http://{}", listener.local_addr().unwrap());
    thread::spawn(move || {
        for (number, client) in (0u32..).zip(listener.incoming().flatten()) {
            let delay =
                Duration::from_millis(u64::from(crc32fast::hash(&number.to_le_bytes()) % 150));
            let folder = folder.clone();
            thread::spawn(move || answer(&client, &folder, delay));
        }
    });
    address
}

fn answer(mut client: &TcpStream, folder: &Path, delay: Duration) -> Option<()> {
    let lines = BufReader::new(client).lines().map_while(Result::ok);
    let request = Vec::from_iter(lines.take_while(|line| !line.is_empty()));
    let name = request.first()?.split([' ', '?']).nth(1)?;
    let kind = if name.ends_with(".js") { "text/javascript" } else { "text/html" };
    let (status, body) =
        fs::read(folder.join(&name[1..])).map_or((404, Vec::new()), |it| (200, it));
    thread::sleep(delay);
    let head = format!("HTTP/1.1 {status} \r\nContent-Type: {kind}\r\nConnection: close\r\n\r\n");
    client.write_all(&[head.as_bytes(), &body].concat()).ok()
}

#[test]
fn loads_take_no_time_and_end_in_one_order_however_slow_the_server() {
    let scratch = with_game();
    scratch.sh("ffmpeg -v error -f lavfi -i color=0xff0000:s=4x4,format=rgb24 -frames:v 1 game/red.png").ok();
    let game = format!("retake web '{}/index.html?loads'", slow_server(scratch.path("game")));
    let log = "0: request|0: image|0: no image|0: wasm|0: script|0: fetch|0: worker|6: worker again|7: import";
    for _ in 0..3 {
        assert_eq!(logged(&record(&scratch, "12 end", &game).ok().stderr).join("|"), log);
    }
    let film = replay(&scratch, &game);
    assert_eq!([8, 9].map(|frame| film.pixel(frame, 155, 115)), [[0, 0, 255], [255, 0, 0]]);
}

#[test]
fn storage_starts_empty_or_from_a_home_and_outlasts_a_reload() {
    assert_eq!(
        log_of("2 press space\n5 end", "storage&reload"),
        "0: visit 1|0: database|0: visit 2|0: database"
    );
    let scratch = with_game();
    let display = Display::start(&scratch);
    scratch.sh(&display.on(&format!("mkdir saves; HOME=$PWD/saves {}", game("storage&quit")))).ok();
    let rec = format!("rec -o a.take --home saves --headless --frames 1 -- {}", game("storage"));
    scratch.sh(&rec).ok().says("visit 2");
    scratch.sh(&format!("play a.take --verify -- {}", game("storage"))).ok().says("visit 2");
}

#[test]
fn a_page_that_is_opened_again_begins_on_the_next_frame() {
    let scratch = with_game();
    record(&scratch, "2 press space\n6 end", &game("reload&buffer")).ok();
    assert_eq!(steps(&replay(&scratch, &game("reload&buffer"))), [0, 1, 2, 0, 1, 2]);
}

#[test]
fn a_late_worker_and_a_late_listener_have_the_games_time() {
    let log = "12: NotSupportedError|12: port|24: worker|30: worker again";
    assert_eq!(log_of("32 end", "late"), log);
}
