//! The sprite storage's copy of the parent links. It lets a system compute world positions from the
//! sprites alone, even while it borrows the [`Parent`]s mutably.

use std::sync::atomic::Ordering::Relaxed;

use shipyard::{EntityId, Get, View};

use super::parent::{LINKS_MADE, Parent, cycle, fold_ancestors};
use crate::base::error::Error;

#[derive(Default)]
pub(crate) struct Links {
    /// Each child with its parent, in the order of shipyard's storage.
    pairs: Vec<(EntityId, EntityId)>,
    /// The sparse array: entity index to index in `pairs`. May be stale, so look-ups check the id.
    places: Vec<u32>,
    /// [`LINKS_MADE`] at the last update.
    made: usize,
    /// Incremented on each change.
    pub version: u64,
    /// Reparented entities, each with its previous parent. The consumer clears it.
    pub relinked: Vec<(EntityId, Option<EntityId>)>,
}

impl Links {
    pub fn pairs(&self) -> &[(EntityId, EntityId)] {
        &self.pairs
    }

    #[inline]
    pub fn parent_of(&self, entity: EntityId) -> Option<EntityId> {
        let &(child, parent) = self.pairs.get(*self.places.get(entity.uindex())? as usize)?;
        (child == entity).then_some(parent)
    }

    /// From the parent up. Capped at the number of links, so that a cycle terminates.
    pub fn ancestors(&self, entity: EntityId) -> impl Iterator<Item = EntityId> {
        std::iter::successors(self.parent_of(entity), |&own| self.parent_of(own))
            .take(self.pairs.len())
    }

    pub fn fold<T>(
        &self,
        entity: EntityId,
        world: T,
        enter: impl FnMut(T, EntityId) -> T,
    ) -> Result<T, Error> {
        fold_ancestors((entity, self.pairs.len()), |it| self.parent_of(it), world, enter)
            .ok_or_else(|| cycle(entity))
    }

    /// Brings the copy up to date by comparing every link.
    pub fn update(&mut self, parents: &View<Parent>) {
        self.made = LINKS_MADE.load(Relaxed);
        self.copy_from(self.first_difference(parents, 0), parents);
    }

    /// A fast [`Self::update`], for callers that may run after every spawn. If the counts suggest
    /// that links were only appended, it compares just the last 256 known ones.
    pub fn update_quickly(&mut self, parents: &View<Parent>) {
        const COMPARED: usize = 256;
        let (known, made) = (self.pairs.len(), LINKS_MADE.load(Relaxed));
        let were_added = made.wrapping_sub(self.made) <= parents.len().saturating_sub(known);
        if were_added && self.first_difference(parents, known.saturating_sub(COMPARED)) == known {
            self.made = made;
            self.copy_from(known, parents);
        } else {
            self.update(parents);
        }
    }

    fn first_difference(&self, parents: &View<Parent>, from: usize) -> usize {
        let both = self.pairs[from..].iter().zip(pairs_from(from, parents));
        from + both.take_while(|(own, real)| *own == real).count()
    }

    fn copy_from(&mut self, first: usize, parents: &View<Parent>) {
        if first == self.pairs.len() && first == parents.len() {
            return;
        }
        for &(child, parent) in &self.pairs[first..] {
            if parents.get(child).ok().map(|now| now.get()) != Some(parent) {
                self.relinked.push((child, Some(parent)));
            }
        }
        for (child, _) in pairs_from(first, parents) {
            if self.parent_of(child).is_none() {
                self.relinked.push((child, None));
            }
        }
        self.pairs.truncate(first);
        for (child, parent) in pairs_from(first, parents) {
            self.places.resize(self.places.len().max(child.uindex() + 1), 0);
            self.places[child.uindex()] = self.pairs.len() as u32;
            self.pairs.push((child, parent));
        }
        self.version += 1;
    }
}

fn pairs_from(first: usize, parents: &View<Parent>) -> impl Iterator<Item = (EntityId, EntityId)> {
    (first..).map_while(|at| Some((parents.id_at(at)?, parents.as_slice()[at].get())))
}
