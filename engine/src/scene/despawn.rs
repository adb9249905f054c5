//! Deletes many entities at once.
//!
//! shipyard's `delete_entity` makes a virtual call to every storage, including dozens of uniques.
//! Here an entity goes only to the storages that may hold it.

use std::any::TypeId;
use std::cell::Cell;
use std::hint::black_box;

use shipyard::advanced::{Entities, Storage};
use shipyard::all_storages::{AllStorages, CustomStorageAccess};
use shipyard::{EntitiesViewMut, EntityId};

use super::borrow::exclusive;
use super::{BATCH, SpriteStorage};

/// Deletes batches of entities. It caches the list of storages, since listing them allocates.
#[derive(Default)]
pub(super) struct Despawner {
    /// The number of storages when they were listed, or 0 if the lists are stale.
    count: usize,
    /// Every storage. Empty if one has a custom id and so cannot be looked up by its type.
    all: Vec<TypeId>,
    /// The storages that may hold a component, other than the sprite storage.
    holders: Vec<TypeId>,
}

impl Despawner {
    /// Call it before a series of batches. Each batch compares only the number of storages, which
    /// stays the same when a game removes a unique and adds another storage.
    pub fn revalidate(&mut self, storages: &AllStorages) {
        if !self.all.iter().all(|&id| exists(storages, id)) {
            self.count = 0;
        }
    }

    fn list_storages(&mut self, storages: &AllStorages, count: usize) {
        *self = Self { count, ..Self::default() };
        for storage in storages.iter_storages() {
            let (any, id) = (storage.any(), storage.any().type_id());
            if exists(storages, id) && !self.all.contains(&id) {
                self.all.push(id);
            }
            if !(is_single_value(&*storage) || any.is::<Entities>() || any.is::<SpriteStorage>()) {
                self.holders.push(id);
            }
        }
        if self.all.len() != count {
            self.all.clear();
        }
    }

    /// Deletes those of up to [`BATCH`] entities that are alive.
    pub fn despawn(&mut self, storages: &mut AllStorages, batch: &[EntityId]) {
        let mut sprites = exclusive(storages);
        sprites.packs.touch(batch);
        batch.iter().for_each(|&entity| _ = sprites.packs.remove(entity));
        drop(sprites);

        let count = count_storages(storages);
        if count != self.count {
            self.list_storages(storages, count);
        }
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
            let mut storage = storages.custom_storage_mut_by_id(id.into()).expect("it was listed");
            let Some(sparse) = storage.sparse_array() else {
                batch.iter().for_each(|&entity| storage.delete(entity, now));
                continue;
            };
            // All are looked up before any is deleted, so that these cache misses overlap too.
            let mut held = [false; BATCH];
            held.iter_mut().zip(batch).for_each(|(held, &entity)| *held = sparse.contains(entity));
            for (&entity, _) in batch.iter().zip(held).filter(|(_, is_held)| *is_held) {
                storage.delete(entity, now);
            }
        }
    }
}

/// Whether a storage reports what a unique does: no index of entities, one value, and no memory
/// outside itself. A custom storage that reports anything else, or nothing, gets every deletion.
fn is_single_value(storage: &dyn Storage) -> bool {
    let size = size_of_val(storage);
    storage.sparse_array().is_none()
        && storage.memory_usage().is_some_and(|it| {
            (it.component_count, it.used_memory_bytes, it.allocated_memory_bytes) == (1, size, size)
        })
}

fn exists(storages: &AllStorages, id: TypeId) -> bool {
    storages.custom_storage_by_id(id.into()).is_ok()
}

/// Counts without allocating: `bulk_strip` runs its iterator once for each storage.
fn count_storages(storages: &mut AllStorages) -> usize {
    let count = Cell::new(0);
    storages.bulk_strip(std::iter::from_fn(|| {
        count.set(count.get() + 1);
        None
    }));
    count.get()
}

#[test]
fn only_component_storages_are_told_of_a_despawn() {
    #[derive(shipyard::Component, shipyard::Unique)]
    struct Both;
    let mut world = shipyard::World::new();
    world.add_unique(Both);
    let (entity, mut despawner) = (world.add_entity(Both), Despawner::default());
    despawner.despawn(&mut world.all_storages_mut().unwrap(), &[entity]);
    assert_eq!(despawner.holders, [TypeId::of::<shipyard::sparse_set::SparseSet<Both>>()]);
}
