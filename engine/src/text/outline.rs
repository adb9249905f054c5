//! Makes a glyph's outline by morphological dilation, which works for any kind of font.

use glam::IVec2;

use crate::asset::Raster;
use crate::base::math::Color;

/// Dilates by `width` pixels, with a square or round kernel. False if the result is too large.
pub(super) fn dilate(glyph: &Raster, width: f32, square: bool, out: &mut Raster) -> bool {
    let reach = width.ceil() as i32;
    if !out.reset(glyph.offset - reach, glyph.size + 2 * reach as u32) {
        return false;
    }
    let places = |min: IVec2, max: IVec2| {
        (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec2::new(x, y)))
    };
    for at in places(IVec2::ZERO, glyph.size.as_ivec2()) {
        let alpha = glyph.get(at).a;
        if alpha == 0 {
            continue;
        }
        // Skip the kernel for interior pixels: their neighbours cover all that it would.
        let sides = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
        let inner = sides.iter().all(|side| glyph.get(at + side).a == u8::MAX);
        let own_reach = IVec2::splat(if inner { 0 } else { reach });
        for step in places(-own_reach, own_reach + 1) {
            let away = step.as_vec2().abs();
            let distance = if square { away.max_element() } else { away.length() };
            let cover = ((width - distance) * 255.0 + f32::from(alpha)) as u8;
            let pixel = out.at((at + step + reach).as_uvec2());
            if cover > pixel.a {
                *pixel = Color::rgba(cover, cover, cover, cover);
            }
        }
    }
    true
}
