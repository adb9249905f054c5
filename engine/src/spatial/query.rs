//! The queries on a layer's index.

use glam::Vec2;
use shipyard::EntityId;

use super::grid::{Item, Nearest};
use super::hit;
use super::index::PackIndex;
use crate::asset::Assets;
use crate::base::math::Rect;
use crate::scene::{Layer, SpriteStorage};
use crate::shape::Shaped;

/// A sprite that a query found. It may have moved since the index was made.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    /// The entity that has the sprite.
    pub entity: EntityId,
    /// Where its pivot was in the world.
    pub position: Vec2,
    /// A temporary sort key: the pack, then the painting order within it.
    order: (u32, [u32; 3]),
}

impl Found {
    fn new(item: &Item) -> Self {
        Self { entity: item.entity, position: item.position, order: Default::default() }
    }
}

/// The sprites of one layer by place. From [`Spatial::on`](super::Spatial::on).
///
/// A sprite's *box* is the upright rectangle around what it draws. One that is hidden or empty is a
/// point at its position, and one whose position is not finite is never found.
pub struct LayerIndex {
    pub(super) layer: Layer,
    /// In painting order.
    pub(super) packs: Vec<PackIndex>,
}

impl LayerIndex {
    /// Replaces the contents of `found` with the sprites whose boxes touch `area`, in painting order.
    pub fn in_rect(&self, area: Rect, found: &mut Vec<Found>) {
        self.list(area, found, |_| true);
    }

    /// As [`LayerIndex::in_rect`], for a circle.
    pub fn in_radius(&self, center: Vec2, radius: f32, found: &mut Vec<Found>) {
        self.list(Rect::centered(center, Vec2::splat(2.0 * radius)), found, |bounds| {
            radius >= 0.0 && center.max(bounds.min).min(bounds.max).distance(center) <= radius
        });
    }

    fn list(&self, area: Rect, found: &mut Vec<Found>, keeps: impl Fn(Rect) -> bool) {
        found.clear();
        for (pack, own) in (0..).zip(&self.packs) {
            own.index.search(area, |item| {
                let placed = || Found { order: (pack, own.order(item)), ..Found::new(item) };
                found.extend(keeps(item.bounds).then(placed));
            });
        }
        found.sort_unstable_by_key(|found| found.order);
        found.iter_mut().for_each(|found| found.order = Default::default());
    }

    /// Up to `N` sprites whose positions are within `radius` of a place, nearest first. A sprite
    /// that asks from its own position is among them. It allocates nothing.
    pub fn nearest<const N: usize>(&self, place: Vec2, radius: f32) -> impl Iterator<Item = Found> {
        // The items of all the grids are numbered in one series.
        let (mut best, mut first) = (Nearest::<N>::NONE, 0);
        let asked = N > 0 && radius >= 0.0 && place.is_finite();
        for own in self.packs.iter().filter(|_| asked) {
            for (grid, settled) in own.index.grids() {
                let (circle, list) = ((place, radius * radius), (&mut best, first));
                let stands = |i: usize| own.index.is_valid(&grid.items[i], settled);
                match own.index.all_stand(settled) {
                    true => grid.nearest(circle, list, |_| true),
                    false => grid.nearest(circle, list, stands),
                }
                first += grid.items.len() as u32;
            }
        }
        best.numbers().filter_map(|number| self.numbered(number))
    }

    #[inline]
    fn numbered(&self, mut number: usize) -> Option<Found> {
        for own in &self.packs {
            for (grid, _) in own.index.grids() {
                // Use `positions`, so the item's load is optimised out if only that is read.
                if let Some((item, &position)) =
                    grid.items.get(number).zip(grid.positions.get(number))
                {
                    return Some(Found { position, ..Found::new(item) });
                }
                number -= grid.items.len();
            }
        }
        None
    }

    /// [`Spatial::pick`](super::Spatial::pick), in this layer alone.
    pub fn pick(
        &self,
        place: Vec2,
        alpha: f32,
        sprites: &SpriteStorage,
        assets: &Assets,
    ) -> Option<EntityId> {
        self.packs.iter().rev().find_map(|own| {
            let mut top: Option<Item> = None;
            own.index.search(Rect { min: place, max: place }, |item| {
                let is_hit = || {
                    let sprite = Shaped::of_sprite(&sprites.find(item.entity)?.to_sprite());
                    let sprite = own.relative(item).map_or(sprite, |(_, placed)| *placed);
                    hit::alpha_at(sprite, assets, place).filter(|own| *own >= alpha)
                };
                let above = top.is_none_or(|top| own.order(item) > own.order(&top));
                if above && sprites.contains(item.entity) && is_hit().is_some() {
                    top = Some(*item);
                }
            });
            top.map(|item| item.entity)
        })
    }
}

impl std::fmt::Debug for LayerIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LayerIndex").field(&self.layer).finish()
    }
}
