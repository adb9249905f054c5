//! Chance and angles that come out the same on every platform.

use std::f64::consts::TAU;

use bowsprite::prelude::*;
use fastrand::Rng;

/// The source of every choice in the game.
#[derive(Unique)]
pub struct Dice(Rng);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Rng::with_seed(seed))
    }

    /// From 0 to below 1.
    pub fn fraction(&mut self) -> f32 {
        self.0.f32()
    }

    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.fraction()
    }

    pub fn chance(&mut self, probability: f32) -> bool {
        self.fraction() < probability
    }

    /// `Rng::usize` would give other numbers on the web, where it has 32 bits.
    pub fn below(&mut self, limit: usize) -> usize {
        self.0.u32(..limit as u32) as usize
    }

    pub fn direction(&mut self) -> Vec2 {
        heading(self.fraction())
    }
}

/// The direction at a fraction of a full turn. Platforms differ in the last bit of a sine, and
/// rounding from 64 bits hides that.
pub fn heading(turns: f32) -> Vec2 {
    let (sin, cos) = (f64::from(turns) * TAU).sin_cos();
    vec2(cos as f32, sin as f32)
}
