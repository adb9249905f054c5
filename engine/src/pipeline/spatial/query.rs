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
    /// Where its pivot was.
    pub position: Vec2,
    /// The pack, the key and the row.
    order: [u32; 3],
}

impl Found {
    fn new(pack: usize, item: &Item) -> Self {
        Self {
            entity: item.entity,
            position: item.position,
            order: [pack as u32, item.key, item.row],
        }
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
        for (pack, own) in self.packs.iter().enumerate() {
            own.index.search(area, |item| {
                found.extend(keeps(item.bounds).then(|| Found::new(pack, item)))
            });
        }
        found.sort_unstable_by_key(|found| found.order);
    }

    /// Up to `N` sprites whose positions are within `radius` of a place, nearest first. A sprite
    /// that asks from its own position is among them. It allocates nothing.
    pub fn nearest<const N: usize>(&self, place: Vec2, radius: f32) -> impl Iterator<Item = Found> {
        let mut best = Best::<N> { entries: [(0.0, 0, None); N], len: 0, limit: radius * radius };
        let asked = N > 0 && radius >= 0.0 && place.is_finite();
        for (pack, own) in self.packs.iter().enumerate().filter(|_| asked) {
            for (grid, settled) in own.index.grids() {
                // Widens the search until no sprite outside it could be among the best.
                let (mut reach, mut done) = (grid.side * (N as f32).sqrt() * 0.45, -1.0);
                loop {
                    reach = reach.min(best.limit.max(0.0).sqrt() * 1.0001 + 1e-18);
                    let rounding = place.abs() * 4.0 * f32::EPSILON;
                    let area = Rect { min: place, max: place }.expanded(rounding + reach);
                    let end = if grid.is_spanned_by(area) { f32::INFINITY } else { reach * reach };
                    grid.search(area, |run| {
                        for (i, position) in run.clone().zip(&grid.positions[run]) {
                            if best.limit < 0.0 {
                                return;
                            }
                            let distance = position.distance_squared(place);
                            if (distance > done) & (distance <= end.min(best.limit))
                                && (!settled || own.index.stands(&grid.items[i]))
                            {
                                best.offer(distance, pack, &grid.items[i]);
                            }
                        }
                    });
                    if end >= best.limit {
                        break;
                    }
                    (reach, done) = (reach * 2.0, end);
                }
            }
        }
        let entries = best.entries.into_iter().take(best.len);
        entries.filter_map(|(_, pack, item)| Some(Found::new(pack, item?)))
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
                    hit::alpha_at(&sprite, assets, place).filter(|own| *own >= alpha)
                };
                let above = top.is_none_or(|top| (item.key, item.row) > (top.key, top.row));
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

/// The nearest so far, in order: the square of the distance, the pack and the item.
struct Best<'a, const N: usize> {
    entries: [(f32, usize, Option<&'a Item>); N],
    len: usize,
    /// Nothing whose square is greater can enter.
    limit: f32,
}

impl<'a, const N: usize> Best<'a, N> {
    #[inline]
    fn offer(&mut self, distance: f32, pack: usize, item: &'a Item) {
        let mut place = self.len.min(N - 1);
        self.len = (self.len + 1).min(N);
        while place > 0 && self.entries[place - 1].0 > distance {
            self.entries[place] = self.entries[place - 1];
            place -= 1;
        }
        self.entries[place] = (distance, pack, Some(item));
        if self.len == N {
            // A tie does not enter, so a crowd at one point is soon done with.
            self.limit = self.entries[N - 1].0.next_down();
        }
    }
}
