//! What a trial found.

use crate::Case;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

/// What a trial checks, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Property {
    /// The game names some state, and neither panics nor misuses the SDK.
    Runs,
    /// A second run goes the same way.
    Repeats,
    /// So does one that is drawn, at several sizes and blends, and heard.
    Drawing,
    /// So does one that is saved, and restored into a new game. It holds if the game cannot save.
    Snapshots,
}

/// A property that does not hold. As text, `Debug` too, it gives the frame, the value and the take.
pub struct Failure(Box<Details>);

struct Details {
    property: Property,
    reason: String,
    case: Case,
    /// Of the first run, with a check in every frame.
    take: Vec<u8>,
    saved: Option<io::Result<PathBuf>>,
}

impl Failure {
    pub(crate) fn new(
        property: Property,
        reason: Box<dyn Error>,
        case: &Case,
        take: &[u8],
    ) -> Self {
        let (reason, case, take) = (reason.to_string(), case.clone(), take.to_vec());
        Self(Box::new(Details { property, reason, case, take, saved: None }))
    }

    /// What does not hold.
    pub fn property(&self) -> Property {
        self.0.property
    }

    /// The input that shows it.
    pub fn case(&self) -> &Case {
        &self.0.case
    }

    /// Where its take is, if that was saved.
    pub fn take_path(&self) -> Option<&Path> {
        self.0.saved.as_ref()?.as_deref().ok()
    }

    /// Saves the take in a folder, under a name that follows from its content.
    #[must_use]
    pub fn save_in(mut self, folder: impl AsRef<Path>) -> Self {
        let Details { property, take, saved, .. } = &mut *self.0;
        let name = format!("{property:?}-{}.take", retake_format::content_hash(take));
        let path = folder.as_ref().join(name.to_lowercase());
        *saved = (!take.is_empty()).then(|| {
            fs::create_dir_all(folder).and_then(|()| fs::write(&path, take)).map(|()| path)
        });
        self
    }
}

impl fmt::Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Details { property, reason, case, saved, .. } = &*self.0;
        let broken = match property {
            Property::Runs => "the game fails",
            Property::Repeats => "two runs of the same input differ",
            Property::Drawing => "being drawn or heard changes the game",
            Property::Snapshots => "a restored snapshot does not go on as the game did",
        };
        let (seed, inputs) = (case.seed(), case.inputs().len());
        write!(f, "{broken}: {reason} (seed {seed}, inputs: {inputs})")?;
        match saved {
            Some(Ok(path)) => write!(f, "; the take is {}", path.display()),
            Some(Err(error)) => write!(f, "; its take could not be saved: {error}"),
            None => Ok(()),
        }
    }
}

impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Error for Failure {}
