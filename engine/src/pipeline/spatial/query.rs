//! The questions that a layer's index answers.

use glam::Vec2;
use shipyard::EntityId;

use super::grid::Item;
use super::{PackIndex, hit};
use crate::asset::Assets;
use crate::math::Rect;
use crate::scene::{Layer, SpriteStorage};

/// A sprite that a query found. It may have been moved or despawned since the last frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Found {
    /// Whose sprite.
    pub entity: EntityId,
    /// Where its pivot was in the world.
    pub position: Vec2,
    /// The pack and the place in it, while a list is sorted.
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
        let mut best = [(f32::INFINITY, None::<&Item>); N];
        let asked = N > 0 && radius >= 0.0 && place.is_finite();
        for own in self.packs.iter().filter(|_| asked) {
            for (grid, settled) in own.index.grids() {
                let limit = best[N - 1].0.min(radius * radius);
                let counts = |i: usize| !settled || own.index.stands(&grid.items[i]);
                for (distance, i) in grid.nearest::<N>(place, limit, counts) {
                    let at =
                        best.iter().position(|(own, found)| *own > distance || found.is_none());
                    let Some(at) = at else { break };
                    best.copy_within(at..N - 1, at + 1);
                    best[at] = (distance, Some(&grid.items[i]));
                }
            }
        }
        best.into_iter().map_while(|(_, found)| found.map(Found::new))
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
                    let sprite = sprites.get(item.entity).ok()?.to_sprite();
                    let sprite = own.relative(item).map_or(sprite, |(_, placed)| *placed);
                    hit::alpha_at(&sprite, assets, place).filter(|own| *own >= alpha)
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
