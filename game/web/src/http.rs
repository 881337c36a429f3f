//! Just enough HTTP for a browser on the same machine: one request to a connection, each on a thread.

use anyhow::Result;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::thread;

const MOST_HEAD_BYTES: u64 = 64 << 10;

/// A request whose head has been read.
pub struct Request<S = TcpStream> {
    /// Such as `GET`.
    pub method: String,
    /// As it was sent, with any query.
    pub path: String,
    headers: Vec<(String, String)>,
    stream: BufReader<S>,
}

/// Answers requests until this process ends.
pub fn serve(
    listener: TcpListener,
    answer: impl Fn(&mut Request) -> Result<()> + Send + Sync + 'static,
) {
    let answer = Arc::new(answer);
    thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            stream.set_nodelay(true).ok();
            // A browser may leave a video half read, and drops a request that it no longer wants.
            thread::spawn(move || Request::read(stream).and_then(|mut it| answer(&mut it)).ok());
        }
    });
}

/// The media type that a file's name suggests.
pub fn kind_of(path: &Path) -> &'static str {
    mime_guess::from_path(path).first_raw().unwrap_or("application/octet-stream")
}

impl<S: Read> Request<S> {
    /// Reads the head.
    pub fn read(stream: S) -> Result<Self> {
        let (mut head, mut stream) = (Vec::new(), BufReader::new(stream));
        let mut lines = stream.by_ref().take(MOST_HEAD_BYTES);
        while !head.ends_with(b"\r\n\r\n") && lines.read_until(b'\n', &mut head)? > 0 {}
        let mut headers = [httparse::EMPTY_HEADER; 100];
        let mut request = httparse::Request::new(&mut headers);
        request.parse(&head)?;
        let headers = request.headers.iter();
        Ok(Self {
            method: request.method.unwrap_or_default().into(),
            path: request.path.unwrap_or_default().into(),
            headers: headers
                .map(|it| (it.name.into(), String::from_utf8_lossy(it.value).into()))
                .collect(),
            stream,
        })
    }

    /// The value of a header.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.iter().find(|it| it.0.eq_ignore_ascii_case(name)).map(|it| &*it.1)
    }

    /// What follows the head. It is as long as the head says.
    pub fn body(&mut self) -> impl Read {
        let length = self.header("Content-Length").and_then(|length| length.parse().ok());
        self.stream.by_ref().take(length.unwrap_or(0))
    }
}

impl Request {
    /// Sends the head of the answer, whose `headers` each end their line. Gives where its body goes.
    pub fn answer(&self, status: &str, headers: &str, length: u64) -> io::Result<&TcpStream> {
        let mut stream = self.stream.get_ref();
        let head = format!(
            "HTTP/1.1 {status}\r\n{headers}Connection: close\r\nContent-Length: {length}\r\n\r\n"
        );
        stream.write_all(head.as_bytes()).map(|()| stream)
    }
}
