//! Finds the colliders that touch what they watch.

use glam::DVec2;
use shipyard::EntityId;

use super::body::Hit;
use super::map::Piece;
use super::scene::{Maps, Obstacles, Owner, PlacedCollider, Scene};

/// A collider that touches something which it [watches](super::Collider::watches).
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Overlap {
    /// The one that watches.
    pub entity: EntityId,
    /// The other collider, or the map. All of a map that has the same categories is one overlap.
    pub other: EntityId,
    /// The categories of the other.
    pub categories: u32,
}

impl Overlap {
    /// Those of a body and of what it has hit, each if it watches the other.
    pub(super) fn of_hit(
        body: &PlacedCollider,
        hit: Hit,
        other_watches: u32,
    ) -> impl Iterator<Item = Self> + use<> {
        let (entity, categories) = (body.owner.entity, body.collider.categories);
        let own = Self { entity, other: hit.entity, categories: hit.categories };
        let theirs = Self { entity: hit.entity, other: entity, categories };
        let both = [(own, body.collider.watches), (theirs, other_watches)].into_iter();
        both.filter(|(own, watches)| own.categories & watches != 0).map(|(own, _)| own)
    }
}

/// Those of the last step and of the one before, both sorted.
#[derive(Default)]
pub(super) struct Overlaps {
    pub now: Vec<Overlap>,
    pub before: Vec<Overlap>,
}

impl Overlaps {
    /// `known` are overlaps that need no test.
    pub fn update(
        &mut self,
        obstacles: &Obstacles,
        maps: Maps,
        known: impl Iterator<Item = Overlap>,
    ) {
        std::mem::swap(&mut self.now, &mut self.before);
        self.now.clear();
        self.now.extend(known);
        for own in obstacles.colliders.iter().filter(|own| own.collider.watches != 0) {
            let is_other = |other: &Owner| other.entity != own.owner.entity;
            let scene = Scene::new(obstacles, maps, own.collider.watches);
            let start = own.hull.at(own.hull.center - own.owner.moved);
            Scene { accepts: &is_other, ..scene }.along(start, own.owner.moved, |other, piece| {
                self.test(own, other, piece);
                1.0
            });
        }
        self.now.sort_unstable();
        self.now.dedup();
    }

    /// Two that passed through each other overlap for that step.
    fn test(&mut self, own: &PlacedCollider, other: &Owner, piece: &Piece) {
        let (hull, slop) = (own.hull, own.hull.slop());
        let overlap =
            Overlap { entity: own.owner.entity, other: other.entity, categories: piece.categories };
        let motion = own.owner.moved - other.moved;
        let has_passed = || {
            let entry = piece.shape.sweep(hull.at(hull.center - motion), motion, -slop);
            // One that they only began the step in has been reported, unless it is new.
            entry.is_some_and(|it| it.time > 0.0 || self.before.binary_search(&overlap).is_err())
        };
        if piece.shape.separation(hull).0 <= slop || motion != DVec2::ZERO && has_passed() {
            self.now.push(overlap);
        }
    }
}
