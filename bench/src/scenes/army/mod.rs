//! An army: `horde` with any [mix](Mix) of the features that a real game adds to it.
//!
//! A feature costs nothing unless it is in the mix, so the empty mix does the work of `horde`.

pub mod art;
mod mix;
mod rules;
pub mod screen;
mod units;

use bowsprite::System;
use bowsprite::prelude::*;
use fastrand::Rng;

use self::Feature::*;
use self::art::Art;
pub use self::mix::{Feature, Mix};
use super::SORTED as UNITS;

const AIR: Layer = Layer::y_sorted(1);
const SHOTS: Layer = Layer::new(2);
/// Between the two halves of an army that is [`Apart`].
const GULF: f32 = 100_000.0;

#[derive(Unique)]
pub struct Army {
    pub mix: Mix,
    /// How many units there are without [`Triple`] or [`Deserted`]. Other counts are shares of it.
    size: usize,
    pub art: Art,
    rng: Rng,
    /// Half the size of the field.
    half: Vec2,
    /// The living units. A unit's place here decides what it is, and a recruit takes the place of
    /// the one that died.
    roster: Vec<EntityId>,
    /// How many sprites have been made, if each is to have its number as its [`Birth`](super::Birth).
    born: Option<u64>,
}

pub fn build(mix: Mix, size: usize) -> Result<Engine, Error> {
    fill(Engine::new(), mix, size, None)
}

/// A copy for a check: on a small screen, and with a [`Birth`](super::Birth) on each sprite.
pub fn build_small(mix: Mix, size: usize) -> Result<Engine, Error> {
    let engine = Engine::new();
    engine.unique::<Screen>().resize(480, 270);
    fill(engine, mix, size, Some(0))
}

fn fill(mut engine: Engine, mix: Mix, size: usize, born: Option<u64>) -> Result<Engine, Error> {
    let art = Art::add(&mut engine.unique::<Assets>(), mix)?;
    let views = if mix.has(Wide) { 20_f32 } else { 1.0 };
    let half = engine.unique::<Screen>().size() / 2.0 * views.sqrt();
    let rng = Rng::with_seed(1);
    engine.world.add_unique(Army { mix, size, art, rng, half, roster: Vec::new(), born });
    engine.unique::<Time>().fixed_step = 1.0 / 20.0;
    units::add(&mut engine, mix)?;
    rules::add(&mut engine, mix)?;
    screen::add(&mut engine, mix)?;
    Ok(engine)
}

/// Adds a rule of the game, if the mix has one of the features.
fn add_rule<Views, Output>(
    engine: &mut Engine,
    (mix, features): (Mix, &[Feature]),
    system: impl System<Views, Output>,
) -> Result<(), Error> {
    match (features.is_empty() || mix.has_any(features), mix.has(Fixed)) {
        (false, _) => Ok(()),
        (true, true) => engine.on_fixed(system).map(drop),
        (true, false) => engine.on_update(system).map(drop),
    }
}

impl Army {
    /// One in so many units, and at least one.
    fn share(&self, one_in: usize) -> usize {
        self.size.div_ceil(one_in)
    }

    /// That share for each 60th of a second that a step covers.
    fn quota(&self, one_in: usize, time: &Time) -> usize {
        if self.roster.is_empty() {
            return 0;
        }
        self.share(one_in) * (time.delta * 60.0).round() as usize
    }

    fn spread(&mut self, half: Vec2) -> Vec2 {
        (vec2(self.rng.f32(), self.rng.f32()) * 2.0 - 1.0) * half
    }

    /// The place in the roster of a unit taken at random.
    fn anyone(&mut self) -> usize {
        self.rng.usize(..self.roster.len())
    }

    /// The part of the field that a team keeps to.
    fn ground(&self, team: usize) -> Rect {
        if !self.mix.has_any(&[Front, Apart]) {
            return Rect { min: -self.half, max: self.half };
        }
        let away = if self.mix.has(Apart) { GULF } else { 0.0 };
        let left = [-self.half.x, away][team];
        Rect::new(left, -self.half.y, self.half.x, 2.0 * self.half.y)
    }
}
