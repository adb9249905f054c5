//! Answers one query, from a layer's grids or by a scan.

use glam::Vec2;
use shipyard::EntityId;

use super::changes::has_bit;
use super::grid::Grid;
use super::index::Index;
use super::nearest::{Judge, Nearest};
use super::outer::{Outer, Rank};
use super::scan::{Children, Filter, Part};
use super::snapshot::Snapshot;
use super::{NO_SLOT, Slot, hit};
use crate::asset::{Assets, Placement};
use crate::base::math::Rect;
use crate::scene::SpriteStorage;
use crate::shape::Shaped;

/// A sprite that a query found. It may have moved since the index was made.
#[derive(Clone, Copy, PartialEq)]
pub struct Found {
    /// The entity that has the sprite.
    pub entity: EntityId,
    /// Where its pivot was in the world.
    pub position: Vec2,
    /// Set only while a list is being sorted.
    pub(super) rank: Rank,
}

/// A [`SpatialQuery`](super::SpatialQuery) without the type of its closure.
#[derive(Clone, Copy)]
pub(super) struct Search<'a> {
    pub snapshot: &'a Snapshot,
    pub grids: &'a Index,
    pub filter: Filter,
    pub keeps: Option<&'a dyn Fn(Found) -> bool>,
}

impl Snapshot {
    #[inline(always)]
    pub fn found(&self, slot: Slot) -> Found {
        let (entity, position) = (self.columns.entities[slot as usize], self.position(slot));
        Found { entity, position, rank: Rank::default() }
    }
}

impl Search<'_> {
    /// The slot to report for a sprite, unless it is left out.
    #[inline]
    fn judge(&self, slot: Slot) -> Option<Slot> {
        let snapshot = self.snapshot;
        let slot = match self.filter.children {
            Children::AsRoots => snapshot.outer(slot).root.unwrap_or(slot),
            _ => slot,
        };
        let passes = !has_bit(&snapshot.despawned, slot)
            && self.filter.passes(snapshot.columns.categories.get(slot))
            && self.keeps.is_none_or(|keeps| keeps(snapshot.found(slot)));
        passes.then_some(slot)
    }

    /// Calls `visit` with each sprite whose box touches `area`, and with that box.
    fn touching(&self, area: Rect, visit: &mut dyn FnMut(Slot, &Outer, Rect)) {
        let Self { snapshot, grids, .. } = *self;
        let (selection, filter) = grids.select(Filter { boxes: true, ..self.filter });
        let mut test = |slot: Slot| {
            let outer = snapshot.outer(slot);
            let bounds = snapshot.bounds(slot, &outer);
            if bounds.overlaps(area) && !has_bit(&snapshot.despawned, slot) {
                visit(slot, &outer, bounds);
            }
        };
        // Only a box that covers an area which is inside out can touch it.
        let near = Rect::around([area.min, area.max]);
        let rounding = near.min.abs().max(near.max.abs()).min(Vec2::MAX) * (4.0 * f32::EPSILON);
        let near = near.expanded(rounding);
        for part in [Part::Dynamic, Part::Settled] {
            let Some(grids) = selection.grids(part, filter, snapshot) else {
                snapshot.scan(filter, part, near, |item| test(item.slot));
                continue;
            };
            let superseded = if part == Part::Settled { snapshot.dynamic() } else { &[] };
            for grid in grids {
                grid.search(near, &mut |slot| _ = (!has_bit(superseded, slot)).then(|| test(slot)));
            }
        }
    }

    /// Lists the sprites whose boxes touch `area` and pass `touches`, in painting order.
    pub fn list(&self, area: Rect, touches: &dyn Fn(Rect) -> bool, found: &mut Vec<Found>) {
        let snapshot = self.snapshot;
        found.clear();
        self.touching(area, &mut |slot, outer, bounds| {
            if let Some(reported) = touches(bounds).then(|| self.judge(slot)).flatten() {
                found.push(Found {
                    rank: snapshot.rank_of(slot, outer),
                    ..snapshot.found(reported)
                });
            }
        });
        if self.filter.children == Children::AsRoots {
            found.sort_unstable_by_key(|it| (it.entity.inner(), it.rank.of_subtree()));
            found.dedup_by_key(|it| it.entity);
        }
        // By slot first: that is mostly the order within a subtree, where comparing has to climb.
        found.sort_unstable_by_key(|it| (it.rank.of_subtree(), it.rank.slot));
        for subtree in found.chunk_by_mut(|a, b| a.rank.of_subtree() == b.rank.of_subtree()) {
            subtree.sort_unstable_by(|a, b| snapshot.compare(&a.rank, &b.rank));
        }
        found.iter_mut().for_each(|found| found.rank = Rank::default());
    }

    /// Nearest first, and then [`NO_SLOT`].
    #[inline]
    pub fn nearest<const N: usize>(&self, place: Vec2, radius: f32) -> [Slot; N] {
        if !(N > 0 && radius >= 0.0 && place.is_finite()) {
            return [NO_SLOT; N];
        }
        let Self { snapshot, grids, .. } = *self;
        let (selection, filter) = grids.select(self.filter);
        let dynamic = selection.grids(Part::Dynamic, filter, snapshot).and_then(<[_]>::first);
        let settled = selection.grids(Part::Settled, filter, snapshot).and_then(<[_]>::first);
        let is_far = |grid: Option<&Grid>| grid.is_some_and(|it| it.is_beyond(place, radius));
        if is_far(dynamic) && is_far(settled) {
            return [NO_SLOT; N];
        }
        self.nearest_in([dynamic, settled], filter, (place, radius))
    }

    /// The grids are by [`Part`], and apply `filter`. A part that has none is scanned.
    #[inline(never)]
    fn nearest_in<const N: usize>(
        &self,
        grids: [Option<&Grid>; 2],
        filter: Filter,
        (place, radius): (Vec2, f32),
    ) -> [Slot; N] {
        let snapshot = self.snapshot;
        let is_judged = self.keeps.is_some()
            || filter.children == Children::AsRoots
            || filter.mask.is_some() != self.filter.mask.is_some();
        let judge: Judge = &|slot| self.judge(slot);
        let mut nearest = Nearest::<N>::new(place, radius, is_judged.then_some(judge));
        nearest.skipped[0] = &snapshot.despawned;
        for (part, grid) in [Part::Dynamic, Part::Settled].into_iter().zip(grids) {
            match grid {
                None => scan_for_nearest(snapshot, filter, part, &mut nearest),
                Some(grid) if grid.nodes.is_empty() => {}
                Some(grid) => {
                    if part == Part::Settled {
                        nearest.skipped[1] = snapshot.dynamic();
                    }
                    nearest.search(grid);
                }
            }
        }
        nearest.slots()
    }

    pub fn pick(
        &self,
        place: Vec2,
        alpha: f32,
        sprites: &SpriteStorage,
        assets: &Assets,
    ) -> Option<EntityId> {
        let (snapshot, mut top) = (self.snapshot, None::<(Rank, Slot)>);
        let columns = &snapshot.columns;
        self.touching(Rect { min: place, max: place }, &mut |slot, outer, _| {
            let rank = snapshot.rank_of(slot, outer);
            let is_hit = || {
                // Its look is the present one, which the snapshot does not hold.
                let entity = columns.entities[slot as usize];
                let sprite = sprites.find(entity)?.to_sprite().tint(sprites.drawn_tint(entity));
                let local =
                    Placement { rotation: columns.rotations.get(slot), ..sprite.placement() };
                let (position, placement) = outer.place(columns.positions[slot as usize], local);
                let sprite = Shaped { position, placement, ..Shaped::of_sprite(&sprite) };
                hit::alpha_at(sprite, assets, place).filter(|own| *own >= alpha)
            };
            if top.is_none_or(|(top, _)| snapshot.compare(&rank, &top).is_gt())
                && let Some(reported) = is_hit().and_then(|_| self.judge(slot))
            {
                top = Some((rank, reported));
            }
        });
        top.map(|(_, slot)| columns.entities[slot as usize])
    }
}

#[inline(never)]
fn scan_for_nearest<const N: usize>(
    snapshot: &Snapshot,
    filter: Filter,
    part: Part,
    nearest: &mut Nearest<N>,
) {
    snapshot.scan(filter, part, nearest.area(), |item| _ = nearest.consider(&item));
}
