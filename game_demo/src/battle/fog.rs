//! The fog of war: a small image, stretched over the field and clear near the blue army.

use bowsprite::PixelRect;
use bowsprite::prelude::*;

use super::field::Field;
use super::{FOG, Team, Unit};

const SIZE: UVec2 = uvec2(256, 144);
const COLOR: Color = Color::rgba(12, 14, 40, 150);
/// From the nearest blue unit to where the fog begins, and to where it is whole.
const SIGHT: [f32; 2] = [380.0, 760.0];
/// The frames from one survey to the next. The fog eases towards the latest.
const SURVEY_FRAMES: u64 = 20;

#[derive(Unique)]
pub struct Fog {
    frame: FrameId,
    /// From each pixel to the nearest blue unit, in world units.
    distances: Vec<f32>,
    pixels: Vec<Color>,
}

pub fn add(engine: &mut Engine, field: &Field) -> Result<(), Error> {
    let frame = engine.unique::<Assets>().add_blank(SIZE, Filter::Linear)?;
    engine.world.add_entity(Sprite::new(frame).size(field.size).layer(FOG));
    let count = SIZE.element_product() as usize;
    engine.world.add_unique(Fog { frame, distances: vec![0.0; count], pixels: vec![COLOR; count] });
    Ok(())
}

pub fn lift(
    (time, field): (UniqueView<Time>, UniqueView<Field>),
    (units, sprites): (View<Unit>, Sprites),
    (mut fog, mut assets): (UniqueViewMut<Fog>, UniqueViewMut<Assets>),
) -> Result<(), Error> {
    let Fog { frame, distances, pixels } = &mut *fog;
    if time.frame % SURVEY_FRAMES == 1 {
        let pitch = field.size.x / SIZE.x as f32;
        distances.fill(f32::INFINITY);
        for (id, _) in units.iter().with_id().filter(|(_, unit)| unit.team == Team::Blue) {
            let place = sprites.get(id)?.position() + field.size / 2.0;
            let cell = (place / pitch).as_uvec2().min(SIZE - 1);
            distances[(cell.y * SIZE.x + cell.x) as usize] = 0.0;
        }
        spread(distances, pitch);
    }
    let most = if time.frame == 1 { u8::MAX } else { 1 };
    for (pixel, distance) in pixels.iter_mut().zip(distances) {
        let thickness = ((*distance - SIGHT[0]) / (SIGHT[1] - SIGHT[0])).clamp(0.0, 1.0);
        let wanted = (thickness * f32::from(COLOR.a)) as u8;
        pixel.a = wanted.clamp(pixel.a.saturating_sub(most), pixel.a.saturating_add(most));
    }
    assets.write_pixels(*frame, PixelRect::new(0, 0, SIZE.x, SIZE.y), pixels)
}

/// A chamfer distance transform: one sweep carries distances down the rows, and one back up.
fn spread(distances: &mut [f32], pitch: f32) {
    let (width, diagonal) = (SIZE.x as usize, pitch * std::f32::consts::SQRT_2);
    for _ in 0..2 {
        for i in 0..distances.len() {
            let (has_left, has_right) = (i % width > 0, i % width < width - 1);
            let earlier = [
                (has_left, 1, pitch),
                (has_right, width - 1, diagonal),
                (true, width, pitch),
                (has_left, width + 1, diagonal),
            ];
            for (exists, back, length) in earlier {
                if exists && back <= i {
                    distances[i] = distances[i].min(distances[i - back] + length);
                }
            }
        }
        distances.reverse();
    }
}
