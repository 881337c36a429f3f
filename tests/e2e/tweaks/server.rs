//! A local stand-in for Google Sheets, with the sheet `ID`, whose only tab has the `gid` 7.

use std::io::{self, BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::thread;

/// What a request for the sheet's content gets.
#[derive(Clone, Copy)]
pub enum Answer {
    Csv(&'static str),
    Status(u16),
    /// HTTP 429, with this `Retry-After`.
    TooManyRequests(&'static str),
    SignInPage,
    Silence,
    /// The headers and half of the content, and then silence.
    Stall,
}

/// It serves for as long as the tests run.
pub struct Server {
    origin: String,
    answer: Arc<Mutex<Answer>>,
}

impl Server {
    pub fn start(answer: Answer) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let origin = format!("http://{}", listener.local_addr().unwrap());
        let answer = Arc::new(Mutex::new(answer));
        let current = answer.clone();
        thread::spawn(move || {
            for client in listener.incoming().flatten() {
                let answer = *current.lock().unwrap();
                thread::spawn(move || serve(&client, answer));
            }
        });
        Self { origin, answer }
    }

    pub fn set(&self, answer: Answer) {
        *self.answer.lock().unwrap() = answer;
    }

    /// `--tweaks` with a link that ends in `page`.
    pub fn option(&self, page: &str) -> String {
        format!("--tweaks '{}/spreadsheets/d/{page}'", self.origin)
    }
}

fn serve(mut client: &TcpStream, answer: Answer) -> io::Result<()> {
    let mut lines = BufReader::new(client).lines().map_while(Result::ok);
    let request: Vec<_> = lines.by_ref().take_while(|line| !line.is_empty()).collect();
    let path = request[0].split(' ').nth(1).unwrap().trim_start_matches("/spreadsheets/d/");
    let reply = |status: u16, header: &str, body: &str| {
        let length = format!("Content-Length: {}\r\nConnection: close", body.len());
        format!("HTTP/1.1 {status} \r\n{header}\r\n{length}\r\n\r\n{body}")
    };
    let csv = |body| reply(200, "Content-Type: text/csv", body);
    let page = |status| reply(status, "Content-Type: text/html; charset=utf-8", "<p>grip,9</p>");
    let reply = match (path, answer) {
        ("ID/export?format=csv&gid=7" | "e/ID/pub?output=csv&gid=7&single=true", _) => {
            reply(307, "Location: /content", "")
        }
        ("/content", Answer::Csv(body)) => csv(body),
        ("/content", Answer::Status(status)) => page(status),
        ("/content", Answer::TooManyRequests(wait)) => {
            reply(429, &format!("Retry-After: {wait}"), "")
        }
        ("/content", Answer::SignInPage) => page(200),
        ("/content", Answer::Silence) => String::new(),
        ("/content", Answer::Stall) => csv("grip,9.5").replace(".5", ""),
        _ => page(if path.starts_with("ID/") { 400 } else { 404 }),
    };
    client.write_all(reply.as_bytes())?;
    // Hanging up is left to the client.
    lines.for_each(drop);
    Ok(())
}
