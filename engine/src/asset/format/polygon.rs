//! Frames that TexturePacker packs as polygons. The rectangle around one may hold parts of its
//! neighbours, so its own pixels are copied out.

use glam::{DVec2, UVec2};

use super::decode::Budget;
use super::frame::StatedFrame;
use crate::asset::Image;
use crate::asset::image::checked_size;
use crate::base::error::Error;
use crate::base::math::Color;

/// The stored pixels of a frame whose centres lie in any of the `triangles`, which are in pixels of
/// the page. The rest are clear.
pub(super) fn cut_out(
    budget: &mut Budget,
    page: &Image,
    frame: &StatedFrame,
    triangles: &[[DVec2; 3]],
) -> Result<Image, Error> {
    let size = checked_size(frame.region.area.width, frame.region.area.height)?;
    budget.spend(size.element_product().into())?;
    let mut pixels = vec![Color::CLEAR; size.element_product() as usize];
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| corner - frame.origin.as_dvec2());
        let area = (b - a).perp_dot(c - a);
        let [min, max] = [a.min(b).min(c).floor(), a.max(b).max(c).ceil()];
        let [min, max] = [min, max].map(|corner| corner.as_uvec2().min(size));
        budget.spend(max.saturating_sub(min).element_product().into())?;
        for at in (min.y..max.y).flat_map(|y| (min.x..max.x).map(move |x| UVec2::new(x, y))) {
            let centre = at.as_dvec2() + 0.5;
            let is_inside =
                |(from, to): (DVec2, DVec2)| (to - from).perp_dot(centre - from) * area >= 0.0;
            if area != 0.0 && [(a, b), (b, c), (c, a)].into_iter().all(is_inside) {
                let UVec2 { x, y } = at.wrapping_add_signed(frame.origin);
                pixels[(at.y * size.x + at.x) as usize] = page.get(x, y).unwrap_or(Color::CLEAR);
            }
        }
    }
    Image::from_pixels(size.x, size.y, pixels)
}
