//! The queries on a layer, as a game writes them.

use glam::Vec2;
use shipyard::EntityId;

use super::NO_SLOT;
use super::index::Index;
use super::scan::{Children, Filter};
use super::search::{Found, Search};
use super::snapshot::Snapshot;
use crate::asset::Assets;
use crate::base::math::Rect;
use crate::scene::{Layer, SpriteStorage};

/// The sprites of one layer by place. From [`Spatial::on`](super::Spatial::on).
///
/// A sprite's *box* is the upright rectangle around what it draws. One that is hidden or empty is a
/// point at its position, and one whose position is not finite is never found.
pub struct LayerIndex {
    pub(super) snapshot: Snapshot,
    pub(super) grids: Index,
}

/// A [`LayerIndex`] that finds only some of its sprites. It costs nothing to make.
///
/// ```
/// # use bowsprite::prelude::*;
/// const BLUE: u32 = 1 << 1;
/// fn target(units: &bowsprite::LayerIndex, from: Vec2, last: EntityId) -> Option<EntityId> {
///     let others = units.matching(BLUE).filter(|found| found.entity != last);
///     others.nearest::<1>(from, 100.0).next().map(|found| found.entity)
/// }
/// ```
#[derive(Clone, Copy)]
#[must_use]
pub struct SpatialQuery<'a, F = fn(Found) -> bool> {
    index: &'a LayerIndex,
    filter: Filter,
    keeps: Option<F>,
}

impl LayerIndex {
    /// Indexes a layer that need not be [tracked](super::Spatial::track), for a rare query such as a
    /// click in an editor. It copies the layer's places, and never follows a change.
    pub fn new(layer: Layer, sprites: &SpriteStorage, assets: &Assets) -> Self {
        let (mut snapshot, mut grids) = (Snapshot::new(layer), Index::default());
        grids.invalidate(snapshot.update(sprites, assets, true));
        Self { snapshot, grids }
    }

    #[inline]
    fn all(&self) -> SpatialQuery<'_> {
        SpatialQuery { index: self, filter: Filter::default(), keeps: None }
    }

    /// Finds only the sprites that are in any of the [categories](crate::Sprite::categories) of
    /// `mask`. The others cost a search nothing, since each mask in use gets an index of its own.
    #[inline]
    pub fn matching(&self, mask: u32) -> SpatialQuery<'_> {
        self.all().matching(mask)
    }

    /// Finds only the sprites for which `keeps` is true. It is called for the sprites in reach, in
    /// no set order, so a [mask](Self::matching) is faster where most would fail.
    #[inline]
    pub fn filter<F: Fn(Found) -> bool>(&self, keeps: F) -> SpatialQuery<'_, F> {
        SpatialQuery { index: self, filter: Filter::default(), keeps: Some(keeps) }
    }

    /// Leaves out each sprite that has another among its [ancestors](crate::Parent). A parent with
    /// no sprite, such as a level, does not count.
    #[inline]
    pub fn without_children(&self) -> SpatialQuery<'_> {
        self.all().without_children()
    }

    /// Gives each sprite that it finds as its *root*: the highest of itself and its
    /// [ancestors](crate::Parent) that has a sprite, on any layer. So a unit is found by any of its
    /// parts, and once. A mask and a closure test the root.
    #[inline]
    pub fn roots(&self) -> SpatialQuery<'_> {
        self.all().roots()
    }

    /// Replaces the contents of `found` with the sprites whose boxes touch `area`, in painting order.
    pub fn in_rect(&self, area: Rect, found: &mut Vec<Found>) {
        self.all().in_rect(area, found);
    }

    /// As [`LayerIndex::in_rect`], for a circle.
    pub fn in_radius(&self, center: Vec2, radius: f32, found: &mut Vec<Found>) {
        self.all().in_radius(center, radius, found);
    }

    /// Up to `N` sprites whose positions are within `radius` of a place, nearest first. A sprite
    /// that asks from its own position is among them.
    #[inline]
    pub fn nearest<const N: usize>(&self, place: Vec2, radius: f32) -> impl Iterator<Item = Found> {
        self.all().nearest::<N>(place, radius)
    }

    /// [`Spatial::pick`](super::Spatial::pick), in this layer alone.
    pub fn pick(
        &self,
        place: Vec2,
        alpha: f32,
        sprites: &SpriteStorage,
        assets: &Assets,
    ) -> Option<EntityId> {
        self.all().pick(place, alpha, sprites, assets)
    }
}

impl<'a, F: Fn(Found) -> bool> SpatialQuery<'a, F> {
    /// As [`LayerIndex::matching`], in place of any earlier mask.
    #[inline]
    pub fn matching(self, mask: u32) -> Self {
        Self { filter: Filter { mask: Some(mask), ..self.filter }, ..self }
    }

    /// As [`LayerIndex::filter`], after any earlier closure.
    #[inline]
    pub fn filter(self, keeps: impl Fn(Found) -> bool) -> SpatialQuery<'a, impl Fn(Found) -> bool> {
        let Self { index, filter, keeps: earlier } = self;
        let both = move |found| earlier.as_ref().is_none_or(|it| it(found)) && keeps(found);
        SpatialQuery { index, filter, keeps: Some(both) }
    }

    /// As [`LayerIndex::without_children`], in place of [`SpatialQuery::roots`].
    #[inline]
    pub fn without_children(self) -> Self {
        Self { filter: Filter { children: Children::LeftOut, ..self.filter }, ..self }
    }

    /// As [`LayerIndex::roots`], in place of [`SpatialQuery::without_children`].
    #[inline]
    pub fn roots(self) -> Self {
        Self { filter: Filter { children: Children::AsRoots, ..self.filter }, ..self }
    }

    /// As [`LayerIndex::in_rect`].
    pub fn in_rect(&self, area: Rect, found: &mut Vec<Found>) {
        self.search().list(area, &|_| true, found);
    }

    /// As [`LayerIndex::in_radius`].
    pub fn in_radius(&self, center: Vec2, radius: f32, found: &mut Vec<Found>) {
        let touches = |bounds: Rect| {
            radius >= 0.0 && center.max(bounds.min).min(bounds.max).distance(center) <= radius
        };
        self.search().list(Rect::centered(center, Vec2::splat(2.0 * radius)), &touches, found);
    }

    /// As [`LayerIndex::nearest`]. A [root](LayerIndex::roots) is as near as its nearest part.
    #[inline]
    pub fn nearest<const N: usize>(
        &self,
        place: Vec2,
        radius: f32,
    ) -> impl Iterator<Item = Found> + use<'a, F, N> {
        let (snapshot, slots) = (&self.index.snapshot, self.search().nearest::<N>(place, radius));
        slots.into_iter().take_while(|&slot| slot != NO_SLOT).map(|slot| snapshot.found(slot))
    }

    /// As [`LayerIndex::pick`]. It looks through the sprites that it leaves out.
    pub fn pick(
        &self,
        place: Vec2,
        alpha: f32,
        sprites: &SpriteStorage,
        assets: &Assets,
    ) -> Option<EntityId> {
        self.search().pick(place, alpha, sprites, assets)
    }

    #[inline(always)]
    fn search(&self) -> Search<'_> {
        let keeps = self.keeps.as_ref().map(|keeps| keeps as &dyn Fn(Found) -> bool);
        Search {
            snapshot: &self.index.snapshot,
            grids: &self.index.grids,
            filter: self.filter,
            keeps,
        }
    }
}

impl std::fmt::Debug for Found {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { entity, position, .. } = self;
        f.debug_struct("Found").field("entity", entity).field("position", position).finish()
    }
}

impl std::fmt::Debug for LayerIndex {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("LayerIndex").field(&self.snapshot.layer).finish()
    }
}

impl<F> std::fmt::Debug for SpatialQuery<'_, F> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Filter { mask, children, .. } = &self.filter;
        let mut all = f.debug_struct("SpatialQuery");
        all.field("index", self.index).field("mask", mask).field("children", children);
        all.finish_non_exhaustive()
    }
}
