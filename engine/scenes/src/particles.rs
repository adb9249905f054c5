//! Particles of every form, from emitters that have moved.

use std::f32::consts::TAU;
use std::path::Path;

use bowsprite::prelude::*;
use bowsprite::{Area, Emitter, Form};

/// It plays half a second before the first frame, so that the emitters have a history. The pictures
/// fade to clear on every side, so devices whose sines differ still agree.
pub fn build(engine: &mut Engine, _: &Path) -> Result<(), Error> {
    let paint = |x: u32, y: u32| {
        let from_middle = (UVec2::new(x % 32, y).as_vec2() - 15.5).length() / 15.0;
        [Color::WHITE, Color::YELLOW][x as usize / 32].with_alpha((1.0 - from_middle).max(0.0))
    };
    let atlas = engine.add_atlas(Atlas::grid(Image::from_fn(64, 32, paint)?, Grid::new(2, 1))?)?;
    let dot = engine.unique::<Assets>().frame_at(atlas, 0)?;
    let blink = engine.add_clip(Clip::run(dot, 2, 7.0))?;

    let tints = [Color::WHITE, Color::ORANGE, Color::BLUE, Color::CLEAR];
    let base = Emitter::new(dot).rate(37.0).speed(30.0..90.0).color_over_life(tints);
    // Too fast to turn back, since a strip that folds has hard edges.
    let trail = base.clone().rate(13.0).speed(170.0..220.0).size(0.4);
    let emitters = [
        base.clone().area(Area::Circle(20.0)).size_over_life([0.5, 1.5]).drag(2.0),
        base.clone().clip(blink).burst(9).area(Area::Box(vec2(60.0, 20.0))).blend(Blend::Additive),
        base.clone().form(Form::Aligned).area(Area::Ring(9.0, 12.0)).outward(true).spread(0.5),
        trail.form(Form::Trail(0.3)).gravity(vec2(0.0, 160.0)),
        base.local(true).spin(-4.0..4.0).blend(Blend::Screen),
        Emitter::ribbon(dot, 0.45).rate(23.0),
    ];
    let entities = engine.spawn_all(emitters.map(|emitter| (Sprite::empty(), emitter)));
    for step in 0..12 {
        let angle = step as f32 * TAU / 20.0;
        for (&entity, i) in entities.iter().zip(0..) {
            let middle = (UVec2::new(i % 3, i / 3).as_vec2() - vec2(1.0, 0.5)) * vec2(160.0, 240.0);
            let mut sprites = engine.sprites();
            sprites.get_mut(entity)?.set_position(middle + Vec2::from_angle(angle) * 45.0);
            sprites.get_mut(entity)?.set_rotation(angle);
        }
        engine.step(0.043)?;
    }
    Ok(())
}
