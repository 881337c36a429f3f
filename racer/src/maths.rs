//! Small functions that give the same bits on every platform.

use glam::Vec2;

/// From `from` at 0 to `to` at 1.
pub fn lerp(from: f32, to: f32, share: f32) -> f32 {
    from + (to - from) * share
}

/// Rises gently from 0 at `low` to 1 at `high`.
pub fn ramp(low: f32, high: f32, value: f32) -> f32 {
    let share = ((value - low) / (high - low)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// Moves `value` towards `target` by at most `limit`.
pub fn approach(value: f32, target: f32, limit: f32) -> f32 {
    value + (target - value).max(-limit).min(limit)
}

/// Random numbers for art and sound, which look and sound the same in every run.
#[derive(Clone, Copy)]
pub struct Rng(u32);

impl Rng {
    pub fn new(seed: u32) -> Self {
        Self(seed.wrapping_mul(0x2c1b_3c6d))
    }

    /// From 0 up to 1.
    pub fn unit(&mut self) -> f32 {
        self.0 = self.0.wrapping_add(0x9e37_79b9);
        let stirred = (self.0 ^ self.0 >> 16).wrapping_mul(0x85eb_ca6b);
        let stirred = (stirred ^ stirred >> 13).wrapping_mul(0xc2b2_ae35);
        (stirred >> 8) as f32 / (1 << 24) as f32
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        lerp(low, high, self.unit())
    }

    /// From -1 up to 1.
    pub fn signed(&mut self) -> f32 {
        self.between(-1.0, 1.0)
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[(self.unit() * choices.len() as f32) as usize]
    }
}

/// Smooth hills from 0 to 1, about one to a unit.
pub fn noise(at: Vec2) -> f32 {
    let corner = at.floor();
    let height = |dx: f32, dy: f32| {
        let (x, y) = ((corner.x + dx) as i32, (corner.y + dy) as i32);
        Rng::new(x.wrapping_mul(7919).wrapping_add(y.wrapping_mul(104_729)) as u32).unit()
    };
    let (x, y) = (ramp(0.0, 1.0, at.x - corner.x), ramp(0.0, 1.0, at.y - corner.y));
    lerp(
        lerp(height(0.0, 0.0), height(1.0, 0.0), x),
        lerp(height(0.0, 1.0), height(1.0, 1.0), x),
        y,
    )
}
