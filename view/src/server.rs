//! What the page may ask for. Every address begins with a secret, and nothing in a request names a
//! file or a program.

use crate::buttons::Buttons;
use crate::lock;
use crate::preview::{Files, Preview};
use crate::shots::ShotList;
use crate::timeline::Timeline;
use anyhow::{Context, Result, ensure};
use retake_shell::TakeFile;
use retake_web::http::{self, Request};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::json;
use std::io::{self, Read, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

macro_rules! files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const PAGE: &[(&str, &str)] = files!(
    "index.html" "style.css" "icon.svg" "main.js" "dom.js" "keys.js" "pictures.js" "player.js"
    "server.js" "shots.js" "sound.js" "status.js" "time.js" "timeline.js" "tracks.js"
);

/// The page loads nothing from elsewhere, runs no script that is in its text, and is in no frame.
const HEADERS: &str = "Content-Security-Policy: default-src 'self'; base-uri 'none'; \
                       form-action 'none'; frame-ancestors 'none'\r\n\
                       Cross-Origin-Resource-Policy: same-origin\r\n\
                       Referrer-Policy: same-origin\r\n\
                       X-Content-Type-Options: nosniff\r\n\
                       Cache-Control: no-store\r\n";
const TEXT: &str = "text/plain";
const MOST_BODY_BYTES: u64 = 4096;

pub struct Server {
    pub take: Arc<TakeFile>,
    pub timeline: Timeline,
    pub preview: Arc<Preview>,
    pub shots: Mutex<ShotList>,
    pub buttons: Arc<Buttons>,
}

/// A body, and its type.
type Answer = (Vec<u8>, &'static str);

impl Server {
    /// Serves until this process ends. Gives the page's address.
    pub fn start(self, listener: TcpListener) -> Result<String> {
        let mut random = [0; 16];
        getrandom::fill(&mut random).ok().context("the system gives no random numbers")?;
        let secret = format!("/{:032x}/", u128::from_le_bytes(random));
        let address = format!("http://{}{secret}", listener.local_addr()?);
        http::serve(listener, move |request| {
            let (status, (body, kind)) =
                match admit(request, &secret).map(|it| self.route(request, &it)) {
                    Some(Ok(Some(answer))) => ("200 OK", answer),
                    Some(Ok(None)) => ("404 Not Found", (Vec::new(), TEXT)),
                    Some(Err(error)) => ("400 Bad Request", (format!("{error:#}").into(), TEXT)),
                    None => (
                        "403 Forbidden",
                        ("Open the address that `retake view` printed.\n".into(), TEXT),
                    ),
                };
            let headers = format!("{HEADERS}Content-Type: {kind}; charset=utf-8\r\n");
            Ok(request.answer(status, &headers, body.len() as u64)?.write_all(&body)?)
        });
        Ok(address)
    }

    fn route(&self, request: &mut Request, path: &str) -> Result<Option<Answer>> {
        let (name, number) = path.split_once('/').unwrap_or((path, ""));
        let number = || number.parse::<u32>().context("that is no frame");
        let preview = |read: &dyn Fn(&Files) -> io::Result<Vec<u8>>| {
            let bytes = self.preview.files().map_or(Ok(Vec::new()), |files| read(&files))?;
            Ok((bytes, "application/octet-stream"))
        };
        match (&*request.method.clone(), name) {
            ("GET", "take") => json(&self.timeline),
            ("GET", "state") => self.state(),
            ("GET", "pictures") => {
                number().and_then(|it| preview(&|files| files.pictures_up_to(it.into())))
            }
            ("GET", "sound") => number().and_then(|it| preview(&|files| files.second_of_sound(it))),
            ("GET", "levels") => number().and_then(|it| preview(&|files| files.levels_from(it))),
            ("GET", "continuation") => json(&self.buttons.continuation(number()?)?),
            ("GET", _) => return Ok(file(path)),
            ("POST", "locate") => json(&self.locate(&body::<String>(request)?)?),
            ("POST", "still") => json(&self.buttons.save_still(number()?)?),
            ("POST", "shots") => {
                let change = body(request)?;
                lock(&self.shots).change(change)?;
                self.state()
            }
            ("POST", "render") => self.buttons.start_render().and_then(|()| self.state()),
            ("POST", "cancel") => {
                self.buttons.cancel_render();
                self.state()
            }
            _ => return Ok(None),
        }
        .map(Some)
    }

    /// `State` in `page/types.d.ts`.
    fn state(&self) -> Result<Answer> {
        let shots = lock(&self.shots).state();
        json(
            &json!({ "preview": self.preview.state(), "list": shots, "render": self.buttons.render() }),
        )
    }

    fn locate(&self, moment: &str) -> Result<u64> {
        let (name, frames) = (self.take.name(), self.take.frames());
        let frame = self.take.locate(moment, None)?;
        ensure!(frame <= frames, "that is frame {frame}, and {name} has only {frames}");
        Ok(frame.0)
    }
}

/// The path after the secret, if the request is the page's own. Any site in any of the user's browsers
/// can reach the port, even under a name of its own.
pub fn admit(request: &Request<impl Read>, secret: &str) -> Option<String> {
    // The port is another one at the far end of a tunnel.
    let host = request.header("Host")?;
    let is_loopback = ["127.0.0.1", "localhost"].contains(&host.split(':').next()?);
    let is_own = request.header("Origin").is_none_or(|it| it.strip_prefix("http://") == Some(host));
    let (given, rest) = request.path.split_at_checked(secret.len())?;
    // How long this takes says nothing of the secret.
    let differences = given.bytes().zip(secret.bytes()).fold(0, |sum, (a, b)| sum | (a ^ b));
    (is_loopback && is_own && differences == 0).then(|| rest.to_owned())
}

fn file(path: &str) -> Option<Answer> {
    let path = if path.is_empty() { PAGE[0].0 } else { path };
    let (name, text) = PAGE.iter().find(|(name, _)| *name == path)?;
    Some((text.as_bytes().into(), http::kind_of(name.as_ref())))
}

fn json(value: &impl Serialize) -> Result<Answer> {
    Ok((serde_json::to_vec(value)?, "application/json"))
}

fn body<T: DeserializeOwned>(request: &mut Request) -> Result<T> {
    Ok(serde_json::from_reader(request.body().take(MOST_BODY_BYTES))?)
}
