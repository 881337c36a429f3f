//! The `cutscene` command.

mod check;
mod stage;
mod take;
mod timeline;
mod watch;

use crate::support::Scratch;

const BOTH: &str = "scene.xml --stage stage.xml";

/// A folder with `scene.xml` and `stage.xml`. What they hold starts on line 2.
fn production(steps: &str, cast: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("scene.xml", format!("<cutscene>\n{steps}\n</cutscene>"));
    scratch.write("stage.xml", format!("<stage width=\"200\" height=\"100\">\n{cast}\n</stage>"));
    scratch
}

fn write_square(scratch: &Scratch, name: &str, color: [u8; 3]) {
    image::RgbImage::from_pixel(10, 10, image::Rgb(color)).save(scratch.write(name, "")).unwrap();
}
