//! Two rooms that are lit by what glows in them, and by a beam that falls on a wall.

use std::path::Path;

use bowsprite::prelude::*;
use bowsprite::{BouncedLight, Occluder};

use crate::lights::rippled_floor;

/// The walls are drawn black, since two rasterisers may put their hard edges of light on different pixels.
pub fn room(engine: &mut Engine, assets: &Path) -> Result<(), Error> {
    let mut cameras = engine.unique::<Cameras>();
    cameras.main.set_ambient(Color::hex(0x080a10));
    cameras.main.bounced_light = Some(BouncedLight::new(256.0).spacing(8.0));
    drop(cameras);
    let floor = rippled_floor(engine, 50.0)?;
    let ship = engine.load_image(assets.join("ship.png"))?;
    let world = &mut engine.world;
    world.add_entity(Sprite::new(floor).tiled(vec2(544.0, 544.0)));
    world.add_entity(Sprite::new(ship).at(vec2(-150.0, -140.0)).glow(true));
    let lava = Sprite::solid(Color::hex(0xff5010), vec2(120.0, 24.0));
    world.add_entity(lava.at(vec2(-130.0, 170.0)).glow(true));
    // It is off the screen.
    let flame = Sprite::solid(Color::hex(0x20ff80), vec2(32.0, 96.0));
    world.add_entity(flame.at(vec2(280.0, 170.0)).blend(Blend::Additive));
    let beam = Light::cone(400.0, 0.5).color(Color::hex(0x6090ff)).intensity(2.0).falloff(0.3);
    world.add_entity((
        Sprite::empty().at(vec2(230.0, -150.0)).rotation(3.0),
        beam.soft_shadows(4.0),
    ));
    for (x, y, width, height) in [
        (0.0, -160.0, 16.0, 320.0),
        (0.0, 200.0, 16.0, 240.0),
        (-150.0, 110.0, 48.0, 16.0),
        (-90.0, -90.0, 24.0, 24.0),
        (200.0, 150.0, 24.0, 24.0),
    ] {
        let size = vec2(width, height);
        let wall = Sprite::solid(Color::BLACK, size).at(vec2(x, y));
        world.add_entity((wall, Occluder::rect(Rect::centered(Vec2::ZERO, size))));
    }
    Ok(())
}
