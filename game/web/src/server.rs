//! Serving a game's folder on loopback.

use crate::http::{self, Request};
use anyhow::Result;
use percent_encoding::percent_decode_str;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::net::{Ipv4Addr, TcpListener};
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The browser is told that this name leads to the server's port. So the page's address, and with it
/// the page's storage, is the same in every run.
pub const HOST: &str = "game.localhost";

/// The endings of precompressed files, and their encodings.
const ENCODINGS: [(&str, &str); 2] = [("br", "br"), ("gz", "gzip")];

/// Engines that may use threads ask for a page that is isolated from other sites.
const HEADERS: &str = "Cross-Origin-Opener-Policy: same-origin\r\n\
                       Cross-Origin-Embedder-Policy: credentialless\r\n\
                       Accept-Ranges: bytes\r\n";
/// Games for hosts that set no encoding bring one of these.
const UNPACKERS: [&str; 2] = ["fflate", "pako"];

/// Serves a folder, whose path has no links in it, until this process ends. Gives the port.
pub fn start(folder: &Path) -> io::Result<u16> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    let (port, folder) = (listener.local_addr()?.port(), folder.to_owned());
    http::serve(listener, move |request| answer(request, &folder));
    Ok(port)
}

fn answer(request: &mut Request, folder: &Path) -> Result<()> {
    let only = |request: &Request, status| Ok(request.answer(status, HEADERS, 0).map(drop)?);
    // Any page in any of the user's browsers can reach the port, but not under that name.
    if request.header("Host") != Some(HOST) {
        return only(request, "403 Forbidden");
    }
    let Some(path) = find(&request.path, folder) else { return only(request, "404 Not Found") };
    let mut file = File::open(&path)?;
    let (length, (kind, encoding)) = (file.metadata()?.len(), kind_of(&path));
    let part = request
        .header("Range")
        .and_then(|range| part(range, length))
        .filter(|_| encoding.is_none());
    let (status, header) = match (&part, encoding) {
        (Some(Range { start, end }), _) => (
            "206 Partial Content",
            format!("Content-Range: bytes {start}-{}/{length}\r\n", end - 1),
        ),
        (None, Some(encoding)) => ("200 OK", format!("Content-Encoding: {encoding}\r\n")),
        (None, None) => ("200 OK", String::new()),
    };
    let Range { start, end } = part.unwrap_or(0..length);
    let mut body = request.answer(
        status,
        &format!("{HEADERS}{header}Content-Type: {kind}\r\n"),
        end - start,
    )?;
    file.seek(SeekFrom::Start(start))?;
    if request.method != "HEAD" {
        io::copy(&mut file.take(end - start), &mut body)?;
    }
    Ok(())
}

/// A file's type, and its encoding if it is precompressed.
fn kind_of(path: &Path) -> (&'static str, Option<&'static str>) {
    let encoding = ENCODINGS.iter().find(|(ending, _)| path.extension() == Some(ending.as_ref()));
    let plain = if encoding.is_some() { &path.with_extension("") } else { path };
    let kind = http::kind_of(plain);
    // An archive is the game's to unpack, and so is a file that lies beside a library for that.
    let is_unpacked = |_: &&str| kind != "application/x-tar" && !has_unpacker_beside(path);
    (kind, encoding.map(|it| it.1).filter(is_unpacked))
}

fn has_unpacker_beside(path: &Path) -> bool {
    let mut beside =
        path.parent().and_then(|it| it.read_dir().ok()).into_iter().flatten().flatten();
    beside.any(|it| UNPACKERS.iter().any(|name| it.file_name().to_string_lossy().starts_with(name)))
}

/// The file that an address names, or a precompressed one in its place, if it is in the folder.
pub fn find(address: &str, folder: &Path) -> Option<PathBuf> {
    let name = percent_decode_str(address.split('?').next()?).decode_utf8().ok()?;
    let mut path = folder.join(name.trim_start_matches('/'));
    if path.is_dir() {
        path.push("index.html");
    }
    let packed = ENCODINGS.map(|(ending, _)| path.with_added_extension(ending));
    let is_inside = |it: &PathBuf| it.canonicalize().is_ok_and(|real| real.starts_with(folder));
    [path].into_iter().chain(packed).find(|it| it.is_file() && is_inside(it))
}

/// The bytes of a file that a `Range` header asks for.
pub fn part(range: &str, length: u64) -> Option<Range<u64>> {
    let (first, last) = range.strip_prefix("bytes=")?.split_once('-')?;
    let end = last.parse().map_or(length, |last: u64| last.saturating_add(1).min(length));
    Some(first.parse().ok()?..end).filter(|part| !part.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;
    use std::io::Write;
    use std::net::TcpStream;

    /// Asks a server of a folder `game`, which lies beside a file `secret`.
    fn ask(path: &str, headers: &str) -> String {
        let parent = tempfile::tempdir().unwrap();
        let folder = parent.path().canonicalize().unwrap().join("game");
        fs::create_dir_all(folder.join("own")).unwrap();
        for name in [
            "../secret",
            "index.html",
            "a b.wasm",
            "unity.wasm.br",
            "code.js.gz",
            "own/a.wasm.gz",
            "own/pako.js",
        ] {
            fs::write(folder.join(name), "0123456789").unwrap();
        }
        #[cfg(unix)]
        std::os::unix::fs::symlink("../secret", folder.join("link")).unwrap();
        let mut stream =
            TcpStream::connect((Ipv4Addr::LOCALHOST, start(&folder).unwrap())).unwrap();
        write!(stream, "GET {path} HTTP/1.1\r\n{headers}\r\nConnection: close\r\n\r\n").unwrap();
        io::read_to_string(stream).unwrap()
    }

    #[test]
    fn files_have_the_types_and_headers_that_engines_need() {
        for (path, wanted) in [
            ("/?level=2", &["text/html", "Opener-Policy: same-origin", "Length: 10"][..]),
            ("/a%20b.wasm", &["application/wasm", "0123456789"]),
            ("/unity.wasm.br", &["application/wasm", "Encoding: br"]),
            ("/code.js", &["javascript", "Encoding: gzip"]),
        ] {
            let answer = ask(path, "Host: game.localhost");
            assert!(wanted.iter().all(|it| answer.contains(it)), "{answer}");
        }
        assert!(!ask("/own/a.wasm.gz", "Host: game.localhost").contains("Content-Encoding"));
        let part = ask("/index.html", "Host: game.localhost\r\nRange: bytes=2-4");
        assert!(part.contains("bytes 2-4/10") && part.ends_with("\r\n234"), "{part}");
    }

    #[test]
    fn nothing_outside_the_folder_is_served_and_nothing_under_another_name() {
        for path in ["/../secret", "/%2e%2e/secret", "/..%2fsecret", "/link", "/missing"] {
            assert!(ask(path, "Host: game.localhost").starts_with("HTTP/1.1 404"), "{path}");
        }
        assert!(ask("/index.html", "Host: localhost").starts_with("HTTP/1.1 403"));
    }
}
