//! Draws a world: the background, the entities as the camera sees them, and the UI on top.

use super::image::Image;
use super::text_box::{TextBox, fill};
use crate::stage::{FileName, Style};
use crate::{Actor, Element, Role, Stage, World};
use retake_canvas::{Canvas, Font, Rgba, Typeface};
use retake_format::{Size, content_hash};
use retake_shell::note;
use std::collections::HashMap;
use std::path::Path;
use std::rc::Rc;
use tiny_skia::{PathBuilder, Rect, Stroke, Transform};

const BLACK: Rgba = [0, 0, 0, 255];
/// A stage with no background shows a grid, so that the camera's moves can be seen.
const BARE: Rgba = [38, 43, 56, 255];
const GRID: Rgba = [255, 255, 255, 20];
const GRID_SPACING: usize = 100;
const PLACEHOLDERS: [Rgba; 6] = [
    [255, 205, 112, 255],
    [140, 220, 160, 255],
    [140, 195, 255, 255],
    [255, 160, 150, 255],
    [205, 175, 255, 255],
    [125, 222, 215, 255],
];

pub struct Painter {
    stage: Rc<Stage>,
    /// By name. One that could not be loaded is `None`.
    images: HashMap<String, Option<Image>>,
    font: Font,
}

/// Packed RGBA rows.
struct Surface<'a> {
    rgba: &'a mut [u8],
    size: Size,
}

impl Surface<'_> {
    fn canvas(&mut self) -> Canvas<'_> {
        Canvas::new(self.rgba, self.size)
    }
}

impl Painter {
    /// Loads the stage's images, and says which will be placeholders.
    pub fn new(stage: Rc<Stage>, folder: &Path) -> Self {
        let mut images = HashMap::new();
        for (FileName { name, .. }, _) in stage.files().filter(|&(_, is_sound)| !is_sound) {
            images.entry(name.clone()).or_insert_with(|| {
                let image = Image::load(&folder.join(name));
                image.map_err(|error| note(format_args!("{error:#}; a placeholder stands in"))).ok()
            });
        }
        Self { stage, images, font: Font::new(Typeface::Regular) }
    }

    /// Fits the stage into a picture of any size, between black bars if its shape differs.
    pub fn paint(&mut self, world: &World, blend: f32, rgba: &mut [u8], size: Size) {
        let surface = &mut Surface { rgba, size };
        let ([width, height], [across, down]) = (sides(self.stage.size), sides(size));
        let scale = (across / width).min(down / height);
        let (left, top) = ((across - width * scale) / 2.0, (down - height * scale) / 2.0);
        let screen = Transform::from_scale(scale, scale).post_translate(left, top);
        let camera = world.actor(&Element::camera(), blend);
        let shown =
            |role| world.actors(blend).filter(move |(it, actor)| it.role() == role && actor.active);

        self.paint_background(surface, screen, &camera);
        for (element, actor) in shown(Role::Entity) {
            let view = self.view(screen, &camera, self.style(element).parallax);
            self.paint_member(surface, view, element, &actor);
        }
        if camera.level < 1.0 {
            surface.canvas().tint([0, 0, 0, ((1.0 - camera.level) * 255.0).round() as u8]);
        }
        for (element, actor) in shown(Role::Ui) {
            self.paint_member(surface, screen, element, &actor);
        }
        let (left, top) = (left.round(), top.round());
        let bars = [(0.0, 0.0, left, down), (across - left, 0.0, left, down)];
        let bars =
            bars.into_iter().chain([(0.0, 0.0, across, top), (0.0, down - top, across, top)]);
        for bar in bars.filter_map(|(x, y, width, height)| Rect::from_xywh(x, y, width, height)) {
            fill(&mut surface.canvas(), bar, BLACK);
        }
    }

    fn style(&self, element: &Element) -> Style {
        self.stage.members.get(element).map(|member| member.style).unwrap_or_default()
    }

    /// From the world to the picture, for what the camera affects `parallax` times as much.
    fn view(&self, screen: Transform, camera: &Actor, parallax: f32) -> Transform {
        let [x, y] = sides(self.stage.size).map(|side| side / 2.0);
        let felt = |rest: f32, actual: f64| rest + (actual as f32 - rest) * parallax;
        let zoom = felt(1.0, camera.zoom).max(0.0);
        let view = screen.pre_translate(x, y).pre_rotate(-camera.turn as f32).pre_scale(zoom, zoom);
        view.pre_translate(-felt(x, camera.x), -felt(y, camera.y))
    }

    fn paint_background(&mut self, surface: &mut Surface, screen: Transform, camera: &Actor) {
        let (view, [width, height]) = (self.view(screen, camera, 1.0), sides(self.stage.size));
        let name = self.stage.background.as_ref().map(|file| &file.name);
        let image = name.and_then(|name| self.images[name].as_ref());
        surface.rgba.as_chunks_mut().0.fill(if image.is_some() { BLACK } else { BARE });
        if let Some(image) = image {
            let [own_width, own_height] = sides(image.size());
            let place = view.pre_scale(width / own_width, height / own_height);
            return image.draw(surface.rgba, surface.size, place, 1.0);
        }
        let marks = |side: f32| (0..=side as usize).step_by(GRID_SPACING).map(|at| at as f32);
        let columns = marks(width).map(|x| [x, 0.0, x, height]);
        for [x0, y0, x1, y1] in columns.chain(marks(height).map(|y| [0.0, y, width, y])) {
            let mut line = PathBuilder::new();
            line.move_to(x0, y0);
            line.line_to(x1, y1);
            let line = line.finish().and_then(|line| line.transform(view));
            if let Some(line) = line.and_then(|line| line.stroke(&Stroke::default(), 1.0)) {
                surface.canvas().fill(&line, GRID);
            }
        }
        if let Some(name) = name {
            let label = format!("background: {name}");
            let text = TextBox::new(&label, placeholder_style(&label), width, &self.font);
            text.draw(&mut surface.canvas(), &mut self.font, view, 1.0, label.len());
        }
    }

    fn paint_member(
        &mut self,
        surface: &mut Surface,
        view: Transform,
        element: &Element,
        actor: &Actor,
    ) {
        let (mut style, opacity) = (self.style(element), actor.level as f32);
        let name = self.stage.file(element);
        let room = self.stage.size.width as f32 - actor.x as f32;
        if let Some(image) = name.and_then(|name| self.images[name].as_ref()) {
            let [own_width, own_height] = sides(image.size());
            let width = *style.width.get_or_insert(own_width);
            let scale = width / own_width;
            let place = place(view, actor, width, own_height * scale).pre_scale(scale, scale);
            image.draw(surface.rgba, surface.size, place, opacity);
            // The image is the text's box.
            style.box_color = [0; 4];
        } else if actor.text.is_empty() && (name.is_some() || !style.is_text) {
            let label =
                name.map_or_else(|| element.to_string(), |name| format!("{element}\n{name}"));
            let text = TextBox::new(&label, placeholder_style(&label), f32::MAX, &self.font);
            let place = place(view, actor, text.width, text.height);
            text.draw(&mut surface.canvas(), &mut self.font, place, opacity, label.len());
        }
        if !actor.text.is_empty() {
            let text = TextBox::new(&actor.text, style, room, &self.font);
            let place = place(view, actor, text.width, text.height);
            text.draw(
                &mut surface.canvas(),
                &mut self.font,
                place,
                opacity,
                actor.typed_text().len(),
            );
        }
    }
}

/// A picture of nothing but a message.
pub fn paint_notice(notice: &str, size: Size) -> Vec<u8> {
    let (mut rgba, font) =
        ([70, 16, 22, 255].repeat(size.pixels()), &mut Font::new(Typeface::Regular));
    let style = Style {
        width: Some(size.width as f32),
        font_size: 16.0,
        box_color: [0; 4],
        ..Style::default()
    };
    // The source and its markings line up only in a terminal.
    let is_prose = |line: &&str| {
        !line
            .trim_start_matches([' ', '.'])
            .trim_start_matches(|it: char| it.is_ascii_digit())
            .trim_start()
            .starts_with('|')
    };
    let notice = notice.lines().filter(is_prose).collect::<Vec<_>>().join("\n");
    let (text, canvas) =
        (TextBox::new(&notice, style, 0.0, font), &mut Canvas::new(&mut rgba, size));
    text.draw(canvas, font, Transform::identity(), 1.0, notice.len());
    rgba
}

/// Puts the top left corner at the actor's position, then zooms and turns about the middle.
fn place(view: Transform, actor: &Actor, width: f32, height: f32) -> Transform {
    let (x, y, zoom) = (width / 2.0, height / 2.0, actor.zoom as f32);
    let middle = view.pre_translate(actor.x as f32 + x, actor.y as f32 + y);
    middle.pre_rotate((actor.turn % 360.0) as f32).pre_scale(zoom, zoom).pre_translate(-x, -y)
}

fn placeholder_style(label: &str) -> Style {
    let box_color = PLACEHOLDERS[content_hash(label.as_bytes()).0 as usize % PLACEHOLDERS.len()];
    Style { font_size: 16.0, align: 0.5, color: BLACK, box_color, ..Style::default() }
}

fn sides(size: Size) -> [f32; 2] {
    [size.width as f32, size.height as f32]
}
