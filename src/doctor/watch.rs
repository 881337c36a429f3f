//! What one run of a game shows.

use anyhow::Result;
use retake_format::{ContentHash, Event, Frame, Picture, SampleRate, Size, content_hash};
use retake_host::{Hello, Integration, Notice, NoticeKind, Viewer};

#[derive(Default)]
pub struct Watch {
    pub integration: Option<Integration>,
    /// Of the last picture.
    pub size: Option<Size>,
    /// Whether any picture was not black.
    pub has_light: bool,
    /// Both runs have one renderer, so even their pixels should agree.
    pictures: Vec<ContentHash>,
    mixer: Option<SampleRate>,
    heard: bool,
    has_sound_events: bool,
    notices: Vec<Notice>,
    rgba: Vec<u8>,
}

impl Watch {
    pub fn notice_about(&self, kind: NoticeKind) -> Option<&str> {
        self.notices.iter().find(|notice| notice.kind == kind).map(|notice| &*notice.text)
    }

    pub fn sound(&self) -> String {
        let silent = if self.heard { "" } else { ", silent so far" };
        let mixer = self.mixer.map(|rate| format!("its own mixer at {} Hz{silent}", rate.0));
        match (mixer, self.has_sound_events) {
            (Some(mixer), true) => format!("{mixer}, and events for `mix`"),
            (Some(mixer), false) => mixer,
            (None, true) => "events for `mix`".into(),
            (None, false) => "none".into(),
        }
    }

    pub fn difference_from(&self, other: &Self) -> Option<String> {
        let frame = self.pictures.iter().zip(&other.pictures).position(|(a, b)| a != b)?;
        Some(format!("the pixels differ at frame {frame}, which a take's checks do not notice"))
    }
}

impl Viewer for Watch {
    fn hello(&mut self, hello: &Hello) -> Result<()> {
        self.integration = Some(hello.integration);
        Ok(())
    }

    fn plan(&mut self, _: Frame, blends: &mut Vec<f32>) {
        blends.push(1.0);
    }

    fn picture(&mut self, picture: Option<Picture>) -> Result<()> {
        let hash = picture.map(|picture| {
            self.size = Some(picture.layout.size);
            picture.copy_to(&mut self.rgba);
            self.has_light = self.has_light || self.rgba.chunks(4).any(|it| it[..3] != [0; 3]);
            content_hash(&self.rgba)
        });
        self.pictures.push(hash.or(self.pictures.last().copied()).unwrap_or_default());
        Ok(())
    }

    fn samples(&mut self, _: Frame, rate: SampleRate, samples: &[f32]) -> Result<()> {
        self.mixer = Some(rate);
        self.heard = self.heard || samples.iter().any(|&sample| sample != 0.0);
        Ok(())
    }

    fn event(&mut self, _: Frame, event: &Event) -> Result<()> {
        self.has_sound_events |= event.is_sound();
        Ok(())
    }

    fn notice(&mut self, notice: &Notice) {
        self.notices.push(notice.clone());
    }
}
