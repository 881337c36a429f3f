//! Telling the host of frames. One that has sound ends only once the next has been stepped.

use crate::pictures::Picture;
use crate::step::{Sound, Stepped};
use anyhow::Result;
use retake_events::{Event, Frame, HookRules, NamedValue, Rate};
use retake_shell::note;
use retake_wire::{Link, Notice, NoticeKind, ProfileRow, Report};
use std::collections::HashSet;
use std::mem;
use std::rc::Rc;

/// A page that throws in every frame must not fill its take.
const MOST_EXCEPTIONS: usize = 10;

pub struct Reporter {
    pub link: Link,
    /// What the frame that is to be reported cost, if it is profiled.
    pub cost: Option<ProfileRow>,
    rate: Rate,
    /// The answers to the draws of the frame that has not ended. `None` is the last picture again.
    unended: Option<Vec<Option<Rc<Picture>>>>,
    /// What is to be reported as the next frame begins.
    beginning: Option<Vec<Report>>,
    exceptions: HashSet<String>,
    reads_back: bool,
}

impl Reporter {
    pub fn new(link: Link, rate: Rate) -> Self {
        Self {
            link,
            cost: None,
            rate,
            unended: None,
            beginning: None,
            exceptions: HashSet::new(),
            reads_back: false,
        }
    }

    pub fn has_had_an_exception(&self) -> bool {
        !self.exceptions.is_empty()
    }

    pub fn notice(&mut self, kind: NoticeKind, text: &str) {
        self.link.report(&Report::Notice(Notice { kind, text: text.into() }));
    }

    /// Has the next [`end`](Self::end) begin a frame with these reports, or with `None` begin none.
    pub fn begin_next(&mut self, reports: Option<Vec<Report>>) {
        self.beginning = reports;
    }

    /// Reports what came of the frame that has begun.
    pub fn report(
        &mut self,
        frame: Frame,
        stepped: &Stepped,
        pictures: Vec<Option<Rc<Picture>>>,
    ) -> Result<()> {
        if !stepped.lines.is_empty() {
            self.link.report(&Report::Lines(stepped.lines.clone().into()));
        }
        for notice in &stepped.notices {
            let kind = match notice.kind.as_str() {
                "network" => NoticeKind::Network,
                "threads" => NoticeKind::Threads,
                "undrawn" => NoticeKind::Undrawn,
                _ => NoticeKind::Other,
            };
            self.notice(kind, &notice.text);
        }
        let mut events = Vec::new();
        for exception in &stepped.exceptions {
            if self.exceptions.len() < MOST_EXCEPTIONS && self.exceptions.insert(exception.clone())
            {
                note(format_args!("frame {frame}: {exception}"));
                events.push(Event::Value(NamedValue::new("exception", exception.clone())));
            }
        }
        if stepped.reads_back && !mem::replace(&mut self.reads_back, true) {
            events.push(Event::Value(NamedValue::new(HookRules::READS_BACK, true)));
        }
        // In every frame it would cost a byte a frame.
        if stepped.random_numbers > 0
            && frame.next().0.is_multiple_of(self.rate.frames_in_a_second().into())
        {
            events.push(Event::State(NamedValue::new(
                "random_numbers",
                stepped.random_numbers as i64,
            )));
        }
        let hashes = [
            stepped.drawn.map(|it| Report::Drawn(it.into())),
            stepped.heard.map(|it| Report::Heard(it.into())),
        ];
        for report in events.into_iter().map(Report::Event).chain(hashes.into_iter().flatten()) {
            self.link.report(&report);
        }
        self.cost.take().into_iter().for_each(|row| self.link.report(&Report::Profile(row)));
        self.unended = Some(pictures);
        if stepped.owes_sound { Ok(()) } else { self.end(None) }
    }

    /// Ends the last frame, if that is still to do, and begins the one that waits for that.
    pub fn end(&mut self, sound: Option<&Sound>) -> Result<()> {
        if let Some(pictures) = self.unended.take() {
            if let Some((rate, samples)) = sound.map(Sound::decode).transpose()? {
                self.link.report(&Report::UncheckedSamples(rate, samples));
            }
            self.link.report(&Report::End);
            for picture in pictures {
                match picture {
                    Some(it) => {
                        self.link.send_picture(it.layout, |out| out.copy_from_slice(&it.pixels))?
                    }
                    None => self.link.report(&Report::SamePicture),
                }
            }
        }
        for report in
            self.beginning.take().into_iter().flat_map(|it| it.into_iter().chain([Report::Begin]))
        {
            self.link.report(&report);
        }
        Ok(self.link.flush()?)
    }
}
