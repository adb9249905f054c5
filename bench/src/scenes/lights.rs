//! What `lights` adds to the horde.

use bowsprite::Occluder;
use bowsprite::prelude::*;

use super::{Cast, HALF_VIEW, MAX_SPEED, Velocity};

/// For 100,000 sprites: 10,000 moving lights, of which 1,000 cast shadows from 10,000 edges at rest.
pub(super) fn add(engine: &mut Engine, cast: &mut Cast, sprites: usize) {
    engine.unique::<Cameras>().main.set_ambient(Color::hex(0x202430));
    for i in 0..sprites / 10 {
        let color = Color::rgb(cast.rng.u8(..), cast.rng.u8(..), cast.rng.u8(..));
        let light =
            if i % 10 == 0 { Light::point(128.0).hard_shadows() } else { Light::point(32.0) };
        let (at, velocity) = (cast.spread(HALF_VIEW), cast.spread(Vec2::splat(MAX_SPEED)));
        engine.world.add_entity((
            Sprite::empty().at(at),
            Velocity(velocity),
            light.color(color).intensity(0.1),
        ));
    }
    let post = Occluder::rect(Rect::centered(Vec2::ZERO, Vec2::splat(4.0)));
    for _ in 0..sprites / 40 {
        let sprite = Sprite::empty().at(cast.spread(HALF_VIEW)).rotation(cast.rng.f32());
        engine.world.add_entity((sprite.layer(Layer::new(-1)), post.clone()));
    }
}
