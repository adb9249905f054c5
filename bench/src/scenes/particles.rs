//! Moving emitters of one atlas, each with 1,000 particles alive.

use bowsprite::Emitter;
use bowsprite::prelude::*;

use super::{Cast, Velocity};

const EACH: usize = 1000;

/// An emitter's seed and frame, for the check against the oracle.
#[derive(Component)]
pub struct Fountain(pub u32, pub FrameId);

pub(super) fn spawn(engine: &mut Engine, cast: &mut Cast, particles: usize) {
    let kind = Emitter::new(FrameId::WHITE)
        .rate(particles.min(EACH) as f32)
        .prewarm(1.0)
        .speed(40.0..160.0)
        .gravity(vec2(0.0, 90.0))
        .drag(0.5)
        .spin(-3.0..3.0)
        .size_over_life([1.0, 0.5])
        .color_over_life([Color::WHITE, Color::ORANGE]);
    for number in 0..particles.div_ceil(EACH) as u32 {
        let frame = cast.sheets[0][number as usize % cast.sheets[0].len()];
        let (position, velocity) =
            (cast.spread(super::HALF_VIEW), Velocity(cast.spread(Vec2::splat(super::MAX_SPEED))));
        let emitter = kind.clone().frame(frame).seed(number);
        engine.world.add_entity((
            Sprite::empty().at(position),
            velocity,
            emitter,
            Fountain(number, frame),
        ));
    }
}
