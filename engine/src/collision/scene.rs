//! All that can be collided with, and the sweeps through it.

use glam::DVec2;
use shipyard::EntityId;
use shipyard::sparse_set::SparseSet;

use super::body::Hit;
use super::collider::Collider;
use super::convex::{Entry, Hull};
use super::map::{MapSolids, Piece, Search};
use super::tree::{Node, Tree};
use crate::Tilemap;

/// The longest motion. Past it, `f64` could not place a hit within the slop.
const LONGEST: f64 = 1e10;
/// A one-way surface is at most 60 degrees steep.
const ONE_WAY_NORMAL_Y: f64 = -0.49;

/// A map or a collider.
#[derive(Clone, Copy)]
pub(super) struct Owner {
    pub entity: EntityId,
    /// Of its sprite or its map, in the world.
    pub position: DVec2,
    /// How far it has come since the last step. A jump does not count.
    pub moved: DVec2,
    /// It is a body that has yet to move in this step.
    pub is_waiting: bool,
}

pub(super) struct PlacedMap {
    pub owner: Owner,
    pub solids: MapSolids,
}

#[derive(Clone, Copy)]
pub(super) struct PlacedCollider {
    pub owner: Owner,
    pub collider: Collider,
    pub hull: Hull,
    /// The part of [`Owner::moved`] that its parent's body made in the step before.
    pub lag: DVec2,
}

impl PlacedCollider {
    pub fn piece(&self) -> Piece {
        let Collider { categories, is_one_way, .. } = self.collider;
        Piece { shape: self.hull.to_convex(), categories, is_one_way, layer: None, cell: None }
    }
}

#[derive(Default)]
pub(super) struct Obstacles {
    pub maps: Vec<PlacedMap>,
    pub colliders: Vec<PlacedCollider>,
    /// Of the colliders, each over the way that it has moved.
    pub tree: Tree,
}

impl Obstacles {
    /// Builds the tree, of the colliders that are in any category of `mask`.
    pub fn index(&mut self, mask: u32) {
        let nodes = self.colliders.iter().enumerate().map(|(item, own)| Node {
            bounds: own.hull.bounds().swept(-own.owner.moved),
            categories: own.collider.categories,
            item,
        });
        self.tree.build(nodes.filter(|node| node.categories & mask != 0));
    }
}

/// Where the maps' cells are read.
#[derive(Clone, Copy)]
pub(super) enum Maps<'a> {
    World(&'a SparseSet<Tilemap>),
    Only(&'a Tilemap),
}

/// The obstacles in any category of `mask` whose owners `accepts` is true for.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub obstacles: &'a Obstacles,
    pub maps: Maps<'a>,
    pub mask: u32,
    pub accepts: &'a dyn Fn(&Owner) -> bool,
    pub has_one_ways: bool,
}

/// The first thing in the way of a sweep.
#[derive(Clone, Copy)]
pub(super) struct Touch {
    pub entity: EntityId,
    pub piece: Piece,
    pub normal: DVec2,
    /// The fraction of the motion that is free.
    pub time: f64,
    /// Where the hull's centre stops, on the true surface.
    pub center: DVec2,
}

impl Touch {
    /// `offset` is from the hull's centre to the position to report.
    pub fn to_hit(self, offset: DVec2) -> Hit {
        let Piece { categories, layer, cell, .. } = self.piece;
        let (position, normal) = ((self.center + offset).as_vec2(), self.normal.as_vec2());
        Hit { entity: self.entity, categories, position, normal, layer, cell }
    }
}

/// A motion that is not finite is none, and none is longer than [`LONGEST`].
pub(super) fn limited(motion: DVec2) -> DVec2 {
    if motion.is_finite() { motion.clamp_length_max(LONGEST) } else { DVec2::ZERO }
}

impl<'a> Scene<'a> {
    pub fn new(obstacles: &'a Obstacles, maps: Maps<'a>, mask: u32) -> Self {
        Self { obstacles, maps, mask, accepts: &|_| true, has_one_ways: true }
    }

    /// Visits the pieces near a hull's motion, some more than once. `visit` returns the fraction of
    /// the motion past which it wants no more.
    pub fn along(self, hull: Hull, motion: DVec2, mut visit: impl FnMut(&Owner, &Piece) -> f64) {
        let area = hull.bounds().expanded(DVec2::splat(2.0 * hull.slop()));
        let mut visit = |owner: &Owner, piece: &Piece| match self.has_one_ways || !piece.is_one_way
        {
            true => visit(owner, piece),
            false => 1.0,
        };
        let Obstacles { maps, colliders, tree } = self.obstacles;
        for PlacedMap { owner, solids } in maps {
            let map = match self.maps {
                Maps::World(maps) => maps.index_of(owner.entity).map(|at| &maps.as_slice()[at]),
                Maps::Only(map) => Some(map),
            };
            if let Some(map) = map.filter(|_| self.mask != 0 && (self.accepts)(owner)) {
                let search = Search { area, motion, mask: self.mask };
                solids.along(map, owner.position, search, &mut |piece| visit(owner, piece));
            }
        }
        tree.along(area, motion, self.mask, |item| {
            if (self.accepts)(&colliders[item].owner) {
                visit(&colliders[item].owner, &colliders[item].piece());
            }
        });
    }

    /// The piece that `enter` gives the earliest entry for, and of equals the nearest.
    pub fn first(
        self,
        hull: Hull,
        motion: DVec2,
        enter: impl Fn(&Piece) -> Option<Entry>,
    ) -> Option<Touch> {
        let mut best: Option<Touch> = None;
        self.along(hull, motion, |owner, piece| {
            if let Some(Entry { time, normal }) = enter(piece) {
                let center = hull.center + motion * time;
                let rank = |time, own: &Piece| (time, own.shape.bounds().center().distance(center));
                if best.is_none_or(|best| rank(time, piece) < rank(best.time, &best.piece)) {
                    best =
                        Some(Touch { entity: owner.entity, piece: *piece, normal, time, center });
                }
            }
            best.map_or(1.0, |best| best.time)
        });
        best
    }

    /// Sweeps a hull. What it starts in stops it only from going deeper.
    pub fn cast(self, hull: Hull, motion: DVec2) -> Option<Touch> {
        let (slop, length) = (hull.slop(), motion.length());
        if length == 0.0 {
            return None;
        }
        let mut touch = self.first(hull, motion, |piece| {
            let mut entry = piece.shape.sweep(hull, motion, slop)?;
            if entry.time < 0.0 {
                let (distance, normal) = piece.shape.separation(hull);
                let is_through = piece.is_one_way && distance < -3.0 * slop;
                entry = Entry { time: 0.0, normal };
                if is_through || normal.dot(motion) > -1e-9 * length {
                    return None;
                }
            }
            Some(entry).filter(|_| !piece.is_one_way || stops_one_way(entry))
        })?;
        // Back along the motion to the true surface, or if the hull began past that, straight out.
        let speed = -touch.normal.dot(motion);
        let gap = touch.time * speed - slop;
        touch.time = if gap > 0.0 { gap / speed } else { 0.0 };
        touch.center = hull.center + motion * touch.time - touch.normal * gap.min(0.0);
        Some(touch)
    }

    /// The depth of a hull's deepest overlap, and the way out of it. One-way pieces do not count.
    pub fn deepest(self, hull: Hull) -> (f64, DVec2) {
        let mut deepest = (0.0, DVec2::ZERO);
        Self { has_one_ways: false, ..self }.along(hull, DVec2::ZERO, |_, piece| {
            let (distance, normal) = piece.shape.separation(hull);
            deepest = if -distance > deepest.0 { (-distance, normal) } else { deepest };
            1.0
        });
        deepest
    }
}

pub(super) fn stops_one_way(entry: Entry) -> bool {
    entry.normal.y <= ONE_WAY_NORMAL_Y
}
