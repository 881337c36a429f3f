//! `--evidence`: what a person needs to see why a take failed on a machine that is not theirs.

use super::Args;
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use retake_format::Frame;
use retake_shell::{Output, TakeFile};
use std::collections::{HashSet, VecDeque};
use std::io::{self, ErrorKind, Write};
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

/// How much of the play before a fault its clip shows.
const LEAD_IN: Duration = Duration::from_secs(5);
/// How much of the game's output is kept.
const OUTPUT_BYTES: usize = 16 << 10;

/// Makes the folder, and gives each take a name of its own there, with no extension.
pub fn stems(folder: &Path, takes: &[PathBuf]) -> Result<Vec<PathBuf>> {
    fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
    let mut taken = HashSet::new();
    let stem = |take: &PathBuf| {
        let name = take.file_stem().unwrap_or_default().to_string_lossy();
        let numbered = (2..).map(|number| format!("{name}-{number}"));
        // CI may hand the folder to a system that ignores letter case.
        let free = [name.to_string()]
            .into_iter()
            .chain(numbered)
            .find(|it| taken.insert(it.to_lowercase()));
        folder.join(free.unwrap_or_default())
    };
    Ok(takes.iter().map(stem).collect())
}

/// The evidence of one take.
pub struct Files {
    pub text: PathBuf,
    pub clip: PathBuf,
}

impl Files {
    /// Those with this stem, of which none is there yet.
    pub fn cleared(stem: &Path) -> Result<Self> {
        // A script or a video of the user's own is likely to have the take's plain name.
        let [text, clip] = ["failed.txt", "failed.mp4"].map(|it| stem.with_added_extension(it));
        for path in [&text, &clip] {
            let gone = fs::remove_file(path).err().filter(|it| it.kind() != ErrorKind::NotFound);
            gone.map_or(Ok(()), Err)
                .with_context(|| format!("cannot remove {}", path.display()))?;
        }
        Ok(Self { text, clip })
    }

    pub fn write_text(&self, details: &str, last_words: &str) -> Result<()> {
        let mut out = Output::text(&self.text)?;
        writeln!(out, "{details}\nThe game's last output:\n{last_words}")?;
        out.finish()
    }

    /// Renders the frames in which the fault lies, and some before, and gives what the game printed
    /// up to there. That is another process, since it would print among the suite's lines.
    pub fn film(&self, take: &Path, fault: RangeInclusive<Frame>, args: &Args) -> Result<String> {
        ensure!(take.is_file(), "there is no clip, since the take came through a pipe");
        let rate = TakeFile::open(take)?.header().rate;
        let from = fault.start().0.saturating_sub(rate.frame_at(LEAD_IN).0);
        let timeout =
            args.game.timeout.map(|it| if it == Duration::MAX { 0 } else { it.as_millis() });
        let graphics = args.game.graphics.to_possible_value();
        let mut render = Command::new(env::current_exe()?);
        render
            .args(["render", "--overlay", "--allow-desync", "--preset", "draft"])
            .args([format!("--from={from}"), format!("--to={}", fault.end().next())])
            .args(timeout.map(|millis| format!("--timeout={millis}ms")))
            .args(graphics.map(|it| format!("--graphics={}", it.get_name())))
            .args(args.checks.trust.then_some("--trust"))
            .arg("--output")
            .args([Path::new(".").join(&self.clip), Path::new(".").join(take)])
            .arg("--")
            .args(&args.game.command)
            // Python would take its last lines along when it is stopped.
            .env("PYTHONUNBUFFERED", "1");
        let mut child =
            render.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?;
        let mut tail = Tail::default();
        child.stderr.take().map(|mut output| io::copy(&mut output, &mut tail)).transpose()?;
        // It exits with 1 if it has filmed a crash.
        child.wait()?;
        let output = String::from_utf8_lossy(tail.0.make_contiguous());
        let (renders, games): (Vec<_>, Vec<_>) =
            output.lines().partition(|it| it.starts_with("render: "));
        ensure!(
            self.clip.exists(),
            "there is no clip: {}",
            renders.last().unwrap_or(&"render died")
        );
        Ok(games.join("\n"))
    }
}

/// The end of all that has been written to it.
#[derive(Default)]
struct Tail(VecDeque<u8>);

impl Write for Tail {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.extend(bytes);
        self.0.drain(..self.0.len().saturating_sub(OUTPUT_BYTES));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
