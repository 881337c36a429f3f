//! Catch the falling ball with the arrow keys.
//!
//! ```text
//! cargo build --example catch
//! rec -o catch.take -- target/debug/examples/catch
//! retake render catch.take -o catch.mp4 --size 1280x720 -- target/debug/examples/catch
//! ```

use minifb::{Key, Window, WindowOptions};
use retake_sdk::{Channels, Game, Picture, Session, Setup, Shot, Size, Step};
use std::error::Error;
use std::mem;
use std::time::Instant;

const WINDOW: Size = Size::new(640, 360);

/// Positions are fractions of the picture, so that it can be drawn at any size.
#[derive(Clone, Copy, Default)]
struct Field {
    paddle: f32,
    ball: [f32; 2],
}

#[derive(Default)]
struct Catch {
    before: Field,
    now: Field,
    score: u32,
    pixels: Vec<u32>,
}

impl Game for Catch {
    fn step(&mut self, step: &mut Step) {
        self.before = self.now;
        let Field { paddle, ball: [x, y] } = &mut self.now;
        *paddle = (*paddle + step.axis("move") * step.dt()).clamp(-0.4, 0.4);
        *y += step.tweak::<f32>("fall") * step.dt();
        if *y > 0.9 {
            self.score += u32::from((*x - *paddle).abs() < 0.1);
            (*x, *y) = (step.random().range(-0.4..0.4), 0.0);
            self.before.ball = self.now.ball;
        }
        step.state("paddle", self.now.paddle);
        step.state("ball.x", self.now.ball[0]);
        step.state("ball.y", self.now.ball[1]);
        step.statistic("score", self.score);
    }

    fn draw(&mut self, shot: &mut Shot) {
        let size = shot.size().unwrap_or(WINDOW);
        let blend = |before: f32, now: f32| before + (now - before) * shot.blend();
        let paddle = blend(self.before.paddle, self.now.paddle);
        let ball = [0, 1].map(|axis| blend(self.before.ball[axis], self.now.ball[axis]));

        self.pixels.clear();
        self.pixels.resize(size.pixels(), 0x10_20_40);
        self.fill(size, [paddle, 0.93], [0.1, 0.02], 0xff_ff_ff);
        self.fill(size, ball, [0.018, 0.032], 0xff_a0_20);
        shot.submit(Picture::new(bytemuck::cast_slice(&self.pixels), size, Channels::Bgra));
    }
}

impl Catch {
    fn fill(&mut self, size: Size, [x, y]: [f32; 2], [half_x, half_y]: [f32; 2], colour: u32) {
        let span = |middle: f32, half: f32, side: u32| {
            let [from, to] = [-half, half].map(|edge| (middle + edge).min(1.0) * side as f32);
            from as usize..to as usize
        };
        for row in span(y, half_y, size.height) {
            self.pixels[row * size.width as usize..][span(x + 0.5, half_x, size.width)]
                .fill(colour);
        }
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut session = Session::join(Setup::new("catch", "1").axes(["move"]).tweak("fall", 0.6))?;
    let (width, height) = (WINDOW.width as usize, WINDOW.height as usize);
    let open = || Window::new("Catch", width, height, WindowOptions::default());
    let mut window = session.is_live().then(open).transpose()?;

    let (mut game, mut last) = (Catch::default(), Instant::now());
    while session.frame(&mut game, mem::replace(&mut last, Instant::now()).elapsed())? {
        let Some(window) = &mut window else { continue };
        window.update_with_buffer(&game.pixels, width, height)?;
        let held = |key| f32::from(window.is_key_down(key));
        session.set_axis("move", held(Key::Right) - held(Key::Left));
        if !window.is_open() || window.is_key_down(Key::Escape) {
            break;
        }
    }
    Ok(())
}
