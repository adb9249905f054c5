//! Adds many entities at once.
//!
//! Borrowing a custom storage takes atomic operations, each of which waits for the cache misses of
//! the previous entity. So while a batch is open, its sprites are collected in a list as their
//! bundles are taken apart, and then written column by column.
//!
//! The list is thread-local because shipyard takes a bundle apart itself, and passes a sprite only
//! `&mut AllStorages`, from which nothing can be borrowed without an atomic operation.

use std::cell::RefCell;

use shipyard::all_storages::AllStorages;
use shipyard::sparse_set::TupleAddComponent;
use shipyard::{EntitiesViewMut, EntityId};

use super::Sprite;
use super::borrow::exclusive;

/// Entities in a batch: few enough that their sprites stay in the cache.
pub(crate) const BATCH: usize = 256;

#[derive(Default)]
struct SetAside {
    /// The address of the storages that a batch is open for, or 0.
    open_for: usize,
    sprites: Vec<(EntityId, Sprite)>,
}

thread_local! {
    static SET_ASIDE: RefCell<SetAside> = RefCell::default();
}

/// Whether a batch took the sprite.
#[inline]
pub(super) fn set_aside(storages: &AllStorages, entity: EntityId, sprite: Sprite) -> bool {
    SET_ASIDE.with_borrow_mut(|aside| {
        let open = aside.open_for == std::ptr::from_ref(storages).addr();
        if open {
            aside.sprites.push((entity, sprite));
        }
        open
    })
}

/// Closes the batch even if a component's callback panics.
struct Open;

impl Drop for Open {
    fn drop(&mut self) {
        SET_ASIDE.take();
    }
}

/// Adds an entity for each of up to [`BATCH`] bundles, and writes their ids.
pub(crate) fn spawn_batch<B: TupleAddComponent>(
    storages: &mut AllStorages,
    bundles: impl Iterator<Item = B>,
    ids: &mut [EntityId],
) {
    let now = storages.get_tracking_timestamp();
    storages.run(|mut entities: EntitiesViewMut| ids.fill_with(|| entities.add_entity((), ())));
    let mut own = exclusive(storages);
    own.packs.touch(ids);
    let (sprites, _open) = (std::mem::take(&mut own.arrivals), Open);
    drop(own);
    SET_ASIDE.set(SetAside { open_for: std::ptr::from_ref(storages).addr(), sprites });
    for (&id, bundle) in ids.iter().zip(bundles) {
        bundle.add_component(storages, id, now);
    }
    let (mut sprites, mut own) = (SET_ASIDE.take().sprites, exclusive(storages));
    own.push_all(&sprites);
    sprites.clear();
    own.arrivals = sprites;
}
