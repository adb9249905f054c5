//! Every kind of light and of shadow, a normal map and a sprite that glows.

use std::path::Path;

use bowsprite::Occluder;
use bowsprite::prelude::*;

/// Its shadows and cones are soft, since two rasterisers may put a hard edge on different pixels.
pub fn lights(engine: &mut Engine, assets: &Path) -> Result<(), Error> {
    engine.unique::<Cameras>().main.set_ambient(Color::hex(0x101828));
    let floor = rippled_floor(engine, 60.0)?;
    let ship = engine.load_image(assets.join("ship.png"))?;
    let world = &mut engine.world;
    world.add_entity(Sprite::new(floor).tiled(Vec2::splat(512.0)));
    world.add_entity(Sprite::new(ship).at(vec2(190.0, 190.0)).glow(true));
    for i in 0..12 {
        let at = Sprite::empty().at(Vec2::from_angle(i as f32 * 0.52) * (60.0 + 8.0 * i as f32));
        let block = Occluder::rect(Rect::new(-8.0, -8.0, 16.0, 16.0));
        world.add_entity((at, if i % 2 == 0 { block } else { Occluder::circle(Vec2::ZERO, 9.0) }));
    }
    for (x, y, light) in [
        (3.0, -7.0, Light::point(260.0).color(Color::hex(0xffb060)).soft_shadows(6.0)),
        (-280.0, 90.0, Light::cone(500.0, 0.6).color(Color::hex(0x4080ff)).soft_shadows(4.0)),
        (170.0, -170.0, Light::point(70.0).image(ship).falloff(0.5)),
        (0.0, 0.0, Light::directional(30.0).direction(0.9).color(Color::hex(0x102010))),
    ] {
        world.add_entity((Sprite::empty().at(vec2(x, y)), light));
    }
    Ok(())
}

/// A plain tile whose normals swing by `swing` 255ths to either side of flat.
pub fn rippled_floor(engine: &mut Engine, swing: f32) -> Result<FrameId, Error> {
    let wave = |at: u32| (128.0 + swing * (at as f32 * std::f32::consts::FRAC_PI_8).sin()) as u8;
    let normals = Image::from_fn(16, 16, |x, y| Color::rgb(wave(x), wave(y), 230))?;
    let floor = Image::from_fn(16, 16, |_, _| Color::hex(0xd0c8b8))?.with_normals(normals)?;
    let floor = engine.add_atlas(Atlas::image(floor))?;
    engine.unique::<Assets>().frame_at(floor, 0)
}
