//! Takes each pixel back into the frame, and asks what is there.

use bowsprite::glam::{DAffine2, DVec2, DVec4};
use bowsprite::prelude::*;

use crate::compare::{Expected, premultiplied};
use crate::{Art, Stamp};

/// A sample this near to an edge, in pixels, may fall on either side of it.
const DOUBT: f64 = 1.0 / 40.0;

pub fn paint(expected: &mut Expected, screen: &Screen, camera: &Camera, stamp: &Stamp, art: &Art) {
    let (pixels, size) = (screen.pixel_size().as_dvec2(), art.image.size().as_dvec2());
    let [first, end] =
        [camera.viewport.min, camera.viewport.max].map(|at| (at.as_dvec2() * pixels).round());
    let zoom = DVec2::splat(f64::from(camera.zoom) * f64::from(screen.scale()));
    let view = DAffine2::from_scale_angle_translation(
        zoom,
        -f64::from(camera.rotation),
        ((first + end) / 2.0).floor(),
    );
    let scale = if stamp.sized { stamp.scale / size } else { stamp.scale };
    let place = stamp.position - camera.position.as_dvec2();
    let to_screen = view
        * DAffine2::from_scale_angle_translation(scale, stamp.rotation, place)
        * DAffine2::from_translation(-stamp.pivot.unwrap_or(art.pivot).as_dvec2() * size);
    let to_art = to_screen.inverse();
    if !to_screen.is_finite() || !to_art.is_finite() {
        return;
    }

    let corners = [DVec2::ZERO, DVec2::X, DVec2::Y, DVec2::ONE];
    let corners = corners.map(|corner| to_screen.transform_point2(corner * size));
    let first = (corners.into_iter().fold(DVec2::MAX, DVec2::min) - 1.0).max(first).as_uvec2();
    let end = (corners.into_iter().fold(DVec2::MIN, DVec2::max) + 1.0).min(end).min(pixels);
    let doubt = DOUBT / (scale * zoom).abs();
    let mut tint = premultiplied(stamp.tint);
    if stamp.blend == Blend::Additive {
        tint.w = 0.0;
    }
    for y in first.y..end.y as u32 {
        for x in first.x..end.x as u32 {
            let at = to_art.transform_point2(DVec2::new(x.into(), y.into()) + 0.5);
            let (color, pixel) = (sample(art, at), expected.pixel(x, y));
            let nudges = [DVec2::ONE, -DVec2::ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0)];
            let doubtful = nudges.into_iter().any(|nudge| {
                let other = sample(art, at + nudge * doubt);
                other.is_some() != color.is_some()
                    || art.filter == Filter::Nearest && other != color
            });
            if doubtful {
                *pixel = None;
            } else if let Some(color) = color.map(|color| color * tint) {
                let covers = color.w == 1.0 && stamp.blend == Blend::Alpha;
                *pixel =
                    pixel.map(|under| blend(color, under, stamp.blend)).or(covers.then_some(color));
            }
        }
    }
}

/// `None` outside the frame.
fn sample(art: &Art, at: DVec2) -> Option<DVec4> {
    let size = art.image.size();
    if at.cmplt(DVec2::ZERO).any() || at.cmpge(size.as_dvec2()).any() {
        return None;
    }
    let texel = |at: DVec2| {
        let at = at.as_uvec2().min(size - 1);
        premultiplied(art.image.pixels()[(at.y * size.x + at.x) as usize])
    };
    if art.filter == Filter::Nearest {
        return Some(texel(at));
    }
    let (corner, weight) = ((at - 0.5).floor(), (at - 0.5).fract_gl());
    let row = |start: DVec2| texel(start).lerp(texel(start + DVec2::X), weight.x);
    Some(row(corner).lerp(row(corner + DVec2::Y), weight.y))
}

fn blend(color: DVec4, under: DVec4, blend: Blend) -> DVec4 {
    let over = color + under * (1.0 - color.w);
    let mixed = match blend {
        Blend::Multiply => color * under + under * (1.0 - color.w),
        Blend::Screen => color + under - color * under,
        _ => over,
    };
    mixed.with_w(over.w).min(DVec4::ONE)
}
