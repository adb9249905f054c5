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

/// While it lives, sprites are set aside. Dropping it ends that, even if a component's callback panics.
pub(super) struct Batch(());

impl Batch {
    /// Also adds a bare entity for each of the `ids`.
    pub fn open(storages: &mut AllStorages, ids: &mut [EntityId]) -> Self {
        storages.run(|mut entities: EntitiesViewMut| ids.fill_with(|| entities.add_entity((), ())));
        let open_for = std::ptr::from_ref(storages).addr();
        let mut own = exclusive(storages);
        own.packs.touch(ids);
        SET_ASIDE.set(SetAside { open_for, sprites: std::mem::take(&mut own.arrivals) });
        Self(())
    }

    /// Writes the sprites. Only the entities that it added are known to have had none.
    pub fn close(self, storages: &mut AllStorages, has_others: bool) {
        let (mut sprites, mut own) = (SET_ASIDE.take().sprites, exclusive(storages));
        let replaces = || sprites.iter().any(|(entity, _)| own.contains(*entity));
        if has_others && (replaces() || gives_two(&sprites)) {
            sprites.iter().for_each(|(entity, sprite)| own.insert(*entity, sprite));
        } else {
            own.push_all(&sprites);
        }
        sprites.clear();
        own.arrivals = sprites;
    }
}

impl Drop for Batch {
    fn drop(&mut self) {
        SET_ASIDE.take();
    }
}

/// Whether an entity has two of the sprites.
fn gives_two(sprites: &[(EntityId, Sprite)]) -> bool {
    // A Bloom filter of the earlier entities, so that few need a search.
    let mut seen = [0_u64; 128];
    sprites.iter().enumerate().any(|(i, (entity, _))| {
        let (word, bit) = (&mut seen[entity.uindex() / 64 % 128], 1 << (entity.index() % 64));
        let may_repeat = std::mem::replace(word, *word | bit) & bit != 0;
        may_repeat && sprites[..i].iter().any(|(earlier, _)| earlier == entity)
    })
}

/// Adds an entity for each of up to [`BATCH`] bundles, and writes their ids.
pub(crate) fn spawn_batch<B: TupleAddComponent>(
    storages: &mut AllStorages,
    bundles: impl Iterator<Item = B>,
    ids: &mut [EntityId],
) {
    let now = storages.get_tracking_timestamp();
    let batch = Batch::open(storages, ids);
    for (&id, bundle) in ids.iter().zip(bundles) {
        bundle.add_component(storages, id, now);
    }
    batch.close(storages, false);
}
