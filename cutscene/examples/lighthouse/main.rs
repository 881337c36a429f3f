//! Writes "The Keeper" into a folder: its scene and stage, and the pictures and sounds that they
//! name, all made here. `make scene` goes on to render it.

mod brush;
mod land;
mod score;
mod synth;
mod weather;

use anyhow::{Context, Result};
use std::path::Path;
use std::{env, fs};

/// Numbers that look random, and are the same in every run.
struct Dice(u32);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 = self.0.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        low + (high - low) * (self.0 >> 8) as f32 / (1 << 24) as f32
    }
}

fn main() -> Result<()> {
    write_all(Path::new(&env::args_os().nth(1).context("usage: lighthouse FOLDER")?))
}

fn write_all(folder: &Path) -> Result<()> {
    fs::create_dir_all(folder)?;
    fs::write(folder.join("scene.xml"), include_str!("scene.xml"))?;
    fs::write(folder.join("stage.xml"), include_str!("stage.xml"))?;
    for (name, paint) in weather::PICTURES.iter().chain(land::PICTURES) {
        paint().save(&folder.join(name))?;
    }
    for (name, play) in score::SOUNDS {
        play().save(&folder.join(name))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use clap::Parser;
    use retake_cutscene::cli;

    #[test]
    fn the_scene_has_no_faults_and_all_of_its_files() {
        let folder = tempfile::tempdir().unwrap();
        super::write_all(folder.path()).unwrap();
        let [scene, stage] = ["scene.xml", "stage.xml"].map(|name| folder.path().join(name));
        let line = ["cutscene".into(), "check".into(), scene, "--stage".into(), stage];
        assert_eq!(cli::run(cli::Args::parse_from(line)).unwrap(), retake_shell::Outcome::Done);
    }
}
