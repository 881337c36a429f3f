//! `retake view`.

mod cache;
mod page;
mod server;

use crate::support::{Background, Scratch, wait_until};
use serde_json::Value;
use std::io::{Read, Write};
use std::net::TcpStream;

/// A running `retake view`.
struct View {
    process: Background,
    address: String,
    host: String,
    secret: String,
}

impl View {
    fn start(scratch: &Scratch, arguments: &str) -> Self {
        Self::of(scratch.spawn(&format!("exec retake view --no-open {arguments}")))
    }

    fn of(process: Background) -> Self {
        wait_until("it is ready", || process.stderr().contains('\n'));
        let address = String::from_utf8(process.stdout()).unwrap().trim().to_owned();
        let parts = address.strip_prefix("http://").and_then(|rest| rest.split_once('/'));
        let (host, secret) = parts.unwrap_or_else(|| panic!("{}", process.stderr()));
        Self { host: host.into(), secret: secret.into(), address, process }
    }

    /// The status and the body of the answer to a request, which begins with these lines.
    fn send(&self, head: &str, body: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut answer) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let request = format!("{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(request.as_bytes()).unwrap();
        stream.read_to_end(&mut answer).unwrap();
        let body = answer.windows(4).position(|bytes| bytes == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&answer[9..12]).unwrap().parse().unwrap(), answer.split_off(body))
    }

    fn ask(&self, method: &str, path: &str, body: &str) -> (u16, Vec<u8>) {
        self.send(&format!("{method} /{}{path} HTTP/1.1\r\nHost: {}", self.secret, self.host), body)
    }

    fn get(&self, path: &str) -> Value {
        serde_json::from_slice(&self.ask("GET", path, "").1).unwrap()
    }

    /// The preview's state, once there will be no more of it.
    fn finished(&self) -> Value {
        wait_until("the preview is done", || self.get("state")["preview"]["isDone"] == true);
        self.get("state")["preview"].take()
    }

    fn end(self) {
        self.process.press_ctrl_c();
        self.process.wait().ok();
    }
}
