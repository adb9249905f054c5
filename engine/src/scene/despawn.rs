//! Deletes many entities at once.
//!
//! shipyard tells every storage of every entity, the uniques too, and a game has dozens. Here
//! only the storages that it concerns are told.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::hint::black_box;

use shipyard::advanced::Entities;
use shipyard::all_storages::{AllStorages, CustomStorageAccess};
use shipyard::{EntitiesViewMut, EntityId};

use super::SpriteStorage;
use super::borrow::exclusive;

/// The storages of a world.
#[derive(Default)]
pub(super) struct Census {
    count: usize,
    /// Empty if any cannot be reached by its type.
    all: Vec<TypeId>,
    /// Those that may hold something of an entity, other than its sprite.
    holders: Vec<TypeId>,
}

impl Census {
    /// It allocates only if the storages have changed.
    fn update(&mut self, storages: &mut AllStorages) {
        // Listing them would allocate, and this goes through its entities once for each.
        let count = Cell::new(0);
        storages.bulk_strip(std::iter::from_fn(|| {
            count.set(count.get() + 1);
            None
        }));
        let exists = |id: &TypeId| storages.custom_storage_by_id((*id).into()).is_ok();
        if std::mem::replace(&mut self.count, count.get()) == self.count
            && self.all.iter().all(exists)
        {
            return;
        }
        (self.all, self.holders) = (Vec::new(), Vec::new());
        for storage in storages.iter_storages() {
            let (any, id): (&dyn Any, _) = (storage.any(), storage.any().type_id());
            if exists(&id) && !self.all.contains(&id) {
                self.all.push(id);
            }
            let is_unique = storage.name().starts_with("shipyard::unique::UniqueStorage<");
            if !(is_unique || any.is::<Entities>() || any.is::<SpriteStorage>()) {
                self.holders.push(id);
            }
        }
        if self.all.len() != self.count {
            self.all.clear();
        }
    }

    /// Deletes the entities that are alive.
    pub fn despawn(&mut self, storages: &mut AllStorages, batch: &[EntityId]) {
        let mut own = exclusive(storages);
        own.packs.touch(batch);
        batch.iter().for_each(|&entity| _ = own.packs.remove(entity));
        drop(own);

        self.update(storages);
        storages.run(|mut entities: EntitiesViewMut| {
            // Deleting waits for each cache miss in turn. Looking them up first overlaps them.
            black_box(batch.iter().filter(|&&entity| entities.is_alive(entity)).count());
            batch.iter().for_each(|&entity| _ = entities.delete_unchecked(entity));
        });
        if self.all.is_empty() {
            return storages.bulk_strip(batch.iter().copied());
        }
        let now = storages.get_tracking_timestamp();
        for &id in &self.holders {
            let mut storage = storages.custom_storage_mut_by_id(id.into()).expect("it was counted");
            // They are all looked up, for the same reason.
            let held = storage
                .sparse_array()
                .map(|own| batch.iter().filter(|&&it| own.contains(it)).count());
            if black_box(held) != Some(0) {
                batch.iter().for_each(|&entity| storage.delete(entity, now));
            }
        }
    }
}
