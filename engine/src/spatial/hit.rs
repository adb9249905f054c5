//! Bounds and alpha hit tests, computed from the same quads that would draw the sprite.

use std::cell::RefCell;

use glam::Vec2;
use shipyard::EntityId;

use crate::asset::{Assets, Placement};
use crate::base::error::Error;
use crate::base::math::Rect;
use crate::frame::{Customized, Positioned, Quad, Transformed};
use crate::scene::{Space, SpriteStorage};
use crate::shape::{Expansion, Shaped};

impl SpriteStorage {
    /// The upright box in the world around what an entity's sprite draws, or would if it were
    /// visible. A clear border that was trimmed away is not in it. A new [`Parent`](crate::Parent)
    /// counts from the next system on. A sprite whose atlas has been removed is a point.
    ///
    /// # Errors
    /// If the entity has no sprite or is its own ancestor.
    pub fn bounds(&self, entity: EntityId, assets: &Assets) -> Result<Rect, Error> {
        let own = self.get(entity)?;
        let (outer, mut sprite) = (self.outer_space(entity)?, own.to_sprite());
        if outer != Space::WORLD {
            let placed = outer.compose(Space::of(own));
            (sprite.position, sprite.rotation) = (placed.origin, placed.rotation);
            sprite.scale *= outer.scale.abs();
            sprite.frame_bits.0 ^= outer.flips().0;
        }
        if assets.group(sprite.atlas).is_none() {
            // The next frame will empty it, and report that.
            return Ok(Rect { min: sprite.position, max: sprite.position });
        }
        Ok(Shaped::of_sprite(&sprite).bounds(assets))
    }
}

/// The tinted alpha of the texel nearest to `point`, or `None` outside the sprite.
pub(super) fn alpha_at(sprite: Shaped, assets: &Assets, point: Vec2) -> Option<f32> {
    assets.group(sprite.atlas)?;
    let Shaped {
        position, placement: Placement { frame_bits, scale, rotation, pivot }, tint, ..
    } = sprite;
    if frame_bits.is_shaped() {
        // Thread-local scratch, because parallel queries share the index immutably.
        thread_local!(static SCRATCH: RefCell<Expansion> = RefCell::default());
        return SCRATCH.with_borrow_mut(|expansion| {
            let quads = expansion.only_at(point, sprite, assets);
            quads.iter().filter_map(|quad| at_origin(quad, assets)).reduce(f32::max)
        });
    }
    let transformed = Transformed {
        positioned: Positioned { position, frame_bits, key: 0 },
        scale,
        rotation,
        tint,
    };
    at_origin(
        &Quad::of_instance(
            assets.table.of(frame_bits),
            &Customized { transformed, pivot, ..Customized::DEFAULT },
            point,
        ),
        assets,
    )
}

fn at_origin(Quad(corners): &Quad, assets: &Assets) -> Option<f32> {
    [[0, 1, 2], [0, 2, 3]].into_iter().find_map(|triangle| {
        let [a, b, c] = triangle.map(|i| corners[i]);
        let [p, q, r] = [a, b, c].map(|corner| corner.position.as_dvec2());
        let areas = glam::DVec3::new(q.perp_dot(r), r.perp_dot(p), p.perp_dot(q));
        let weights = (areas / areas.element_sum()).as_vec3();
        if !weights.cmpge(glam::Vec3::ZERO).all() {
            return None;
        }
        let tint = weights.dot([a, b, c].map(|corner| f32::from(corner.color.a)).into()) / 255.0;
        let Some(page) = assets.pages.get(a.page) else { return Some(tint) };
        let local = a.local * weights.x + b.local * weights.y + c.local * weights.z;
        let [x, y, width, height] = a.area.map(f32::from);
        // A bit for each side that the point lies beyond, in the order of the trim flags.
        let past = local.cmplt(Vec2::ZERO).bitmask()
            | local.cmpge(Vec2::new(width, height)).bitmask() << 2;
        if past & u32::from(a.flags) != 0 {
            return Some(0.0);
        }
        let pixel = (Vec2::new(x, y) + local.min(Vec2::new(width, height) - 1.0).max(Vec2::ZERO))
            .as_uvec2();
        Some(tint * f32::from(page.pixels[(pixel.y * page.size.x + pixel.x) as usize].a) / 255.0)
    })
}
