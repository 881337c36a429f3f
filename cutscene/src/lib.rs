//! Cutscenes as XML step trees: top-level steps start at once, and a step's children all start
//! when it ends.
//!
//! An [`ActiveScene`] runs a [`Scene`] a frame at a time. It moves the cast of a [`World`], which
//! the game draws, and hands the game [`SceneEvent`]s for the rest: sounds, and steps of the game's
//! own kinds. A [`Director`] starts scenes from a folder. Nothing here reads a clock, draws or
//! plays sound, and all arithmetic is portable, so a scene replays exactly.
//!
//! ```
//! use retake_cutscene::{ActiveScene, Element, Rate, Scene, Stage};
//!
//! let stage = Stage::parse("cast.xml", r#"<stage><entity ID="hero" x="100"/></stage>"#)?;
//! let xml = r#"<cutscene>
//!   <step type="move" x="300"><entity ID="hero"/>
//!     <step type="dialogue" duration="-1" line="Who goes there?"/>
//!   </step>
//! </cutscene>"#;
//! let scene = Scene::parse("gate.xml", xml, &["dialogue"])?;
//!
//! let mut playing = ActiveScene::new(scene, stage.world(), Rate::default());
//! while !playing.is_over() {
//!     playing.advance();
//!     let dialogue = playing.active_steps().find(|step| step.kind() == "dialogue").cloned();
//!     if let Some(dialogue) = dialogue {
//!         assert_eq!(dialogue.attribute("line"), Some("Who goes there?"));
//!         playing.finish(&dialogue);
//!     }
//! }
//! assert_eq!(playing.world().actor(&Element::entity("hero"), 1.0).x, 400.0);
//! # Ok::<(), retake_cutscene::Error>(())
//! ```

// What only the tool reads of a scene or a stage is checked for use when the tool is built.
#![cfg_attr(not(feature = "cli"), allow(dead_code))]

mod active;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod director;
mod ease;
mod element;
mod fault;
mod scene;
mod stage;
mod step;
mod tween;
mod world;
mod xml;

pub use active::{ActiveScene, ActiveStep, SceneEvent};
pub use director::Director;
pub use element::{Element, Role};
pub use fault::Error;
pub use retake_format::{Frame, Rate};
pub use scene::Scene;
pub use stage::Stage;
pub use world::{Actor, SoundRequest, World};
