//! Stops a writing join from yielding one entity twice, which would alias a `&mut`.
//!
//! shipyard lets a slice of ids lead a join, and tells the other sides only that they do not lead.
//! So a writing side is checked whenever it follows, except in [`Join`](super::Join), which takes
//! no slice.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use shipyard::EntityId;

use super::Packs;

/// For one column: the serial of its latest join and, by entity index, the serial of the last join
/// that yielded the entity. It is cleared only when the serial wraps, once in 255 joins.
pub(super) type VisitLog = Mutex<(u8, Vec<AtomicU8>)>;

/// What a side of a join does with each entity before it yields it.
pub trait Check<'a> {
    /// What it keeps of an entity between finding its row and yielding it.
    type Key;

    /// `log` is an index into the packs' visit logs.
    fn new(packs: &'a Packs, log: usize) -> Self;
    /// Another side leads the join.
    fn follow(&mut self) {}
    fn key(entity: EntityId) -> Self::Key;
    fn visit(&self, _: Self::Key) {}
}

/// No check: the side only reads, or the entities are known to be distinct.
impl Check<'_> for () {
    type Key = ();

    fn new(_: &Packs, _: usize) {}
    fn key(_: EntityId) {}
}

/// Panics on the second visit to an entity.
pub struct Visits<'a> {
    packs: &'a Packs,
    log: usize,
    /// Empty while this side leads.
    seen: &'a [AtomicU8],
    serial: u8,
    /// The join was cloned, as shipyard's `par_iter` does, so other threads may visit too.
    is_shared: Cell<bool>,
}

impl Clone for Visits<'_> {
    fn clone(&self) -> Self {
        self.is_shared.set(true);
        Self { is_shared: Cell::new(true), ..*self }
    }
}

impl<'a> Check<'a> for Visits<'a> {
    type Key = EntityId;

    #[inline]
    fn new(packs: &'a Packs, log: usize) -> Self {
        Self { packs, log, seen: &[], serial: 0, is_shared: Cell::new(false) }
    }

    fn follow(&mut self) {
        let log = self.packs.visits[self.log].lock();
        let (serial, seen) = &mut *log.unwrap_or_else(PoisonError::into_inner);
        if *serial == u8::MAX {
            seen.iter().for_each(|last| last.store(0, Relaxed));
        }
        *serial = *serial % u8::MAX + 1;
        seen.resize_with(self.packs.slots.capacity(), AtomicU8::default);
        self.serial = *serial;
        // SAFETY: the slots' capacity is fixed while the packs are borrowed, so the vector is not
        // resized again or dropped within `'a`. Its items are only ever shared.
        self.seen = unsafe { std::slice::from_raw_parts(seen.as_ptr(), seen.len()) };
    }

    #[inline]
    fn key(entity: EntityId) -> EntityId {
        entity
    }

    #[inline]
    fn visit(&self, entity: EntityId) {
        let Some(seen) = self.seen.get(entity.uindex()) else { return };
        let last =
            if self.is_shared.get() { seen.swap(self.serial, Relaxed) } else { seen.load(Relaxed) };
        if last == self.serial {
            repeated(entity);
        }
        seen.store(self.serial, Relaxed);
    }
}

#[cold]
fn repeated(entity: EntityId) -> ! {
    panic!("a join that writes to sprites was given {entity:?} twice: its ids must be distinct")
}
