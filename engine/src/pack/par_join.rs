//! Runs a join on all cores, with its look-ups batched.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::ops::Range;

use shipyard::iter::{
    Inserted, InsertedOrModified, IntoShiperator, Modified, Not, Optional, RawEntityIdAccess,
    ShiperatorCaptain, ShiperatorOutput, ShiperatorSailor,
};
use shipyard::{Component, EntityId, ShipHashSet, View, ViewMut};

use super::packs::Slot;
use crate::base::cpu::prefetch;
use crate::base::parallel::{self, PIECE};

/// Look-ups that are started before the first of them is used. After churn a native storage and
/// the packs are in unrelated orders, and each look-up misses the cache.
const BATCH: usize = 64;

/// A side of a join that names no entity twice. A slice of ids is not one.
pub trait Distinct {
    /// The same side, without the check for repeated entities.
    #[doc(hidden)]
    type Unchecked;

    /// # Safety
    /// The result is joined only with other `Distinct` sides.
    #[doc(hidden)]
    unsafe fn unchecked(self) -> Self::Unchecked;

    /// The array that the side looks entities up in, if it is a sprite column or row.
    #[doc(hidden)]
    fn slots(&self) -> Option<Slots> {
        None
    }
}

/// The address of the slot array. It is only prefetched from, and never dereferenced.
#[derive(Clone, Copy)]
pub struct Slots(pub(super) *const Slot);

macro_rules! distinct_views {
    ($([$($generics:tt)*] $side:ty;)*) => {$(
        impl<$($generics)*> Distinct for $side {
            type Unchecked = Self;

            unsafe fn unchecked(self) -> Self {
                self
            }
        }
    )*};
}

distinct_views! {
    [T: Component, Track: shipyard::advanced::tracking::Tracking] &View<'_, T, Track>;
    [T: Component, Track] &ViewMut<'_, T, Track>;
    [T: Component, Track] &mut ViewMut<'_, T, Track>;
    [T: Distinct] Not<T>;
    [T: Distinct] Optional<T>;
    [T: Distinct] Inserted<T>;
    [T: Distinct] Modified<T>;
    [T: Distinct] InsertedOrModified<T>;
}

macro_rules! distinct_tuples {
    () => {};
    ($first:ident $($rest:ident)*) => {
        impl<$first: Distinct, $($rest: Distinct),*> Distinct for ($first, $($rest,)*) {
            type Unchecked = ($first::Unchecked, $($rest::Unchecked,)*);

            #[inline]
            #[allow(non_snake_case)]
            unsafe fn unchecked(self) -> Self::Unchecked {
                let ($first, $($rest,)*) = self;
                // SAFETY: each is joined with the others, and with what the caller promises.
                unsafe { ($first.unchecked(), $($rest.unchecked(),)*) }
            }

            #[allow(non_snake_case)]
            fn slots(&self) -> Option<Slots> {
                let ($first, $($rest,)*) = self;
                $first.slots()$(.or($rest.slots()))*
            }
        }
        distinct_tuples!($($rest)*);
    };
}
distinct_tuples!(A B C D E F G H I J);

/// Runs a join of shipyard views, sprite columns and sprite rows on all cores.
///
/// ```
/// # use bowsprite::prelude::*;
/// # #[derive(shipyard::Component)] struct Velocity(Vec2);
/// fn fly(time: UniqueView<Time>, velocities: View<Velocity>, mut sprites: SpritesMut) {
///     let delta = time.delta;
///     (&velocities, sprites.positions_mut())
///         .par_for_each(|(velocity, position)| *position += velocity.0 * delta);
/// }
/// ```
pub trait Join: Distinct + Sized {
    /// What the join yields, as its `iter` would.
    type Item;

    /// Calls `work` once for each entity that every side has, in no fixed order. A small join,
    /// and any join on the web, stays on the calling thread.
    #[inline]
    fn par_for_each(self, work: impl Fn(Self::Item) + Sync) {
        self.par_for_each_with_id(|_, item| work(item));
    }

    /// As [`Join::par_for_each`], with each entity's id.
    fn par_for_each_with_id(self, work: impl Fn(EntityId, Self::Item) + Sync);
}

impl<J, S> Join for J
where
    J: Distinct<Unchecked: IntoShiperator<Shiperator = S>>,
    S: ShiperatorCaptain + ShiperatorSailor + ShiperatorOutput<Out: Send> + Clone,
{
    type Item = S::Out;

    #[inline]
    fn par_for_each_with_id(self, work: impl Fn(EntityId, Self::Item) + Sync) {
        let slots = self.slots();
        // SAFETY: `self` is the whole join.
        let (sides, len, entities) =
            unsafe { self.unchecked() }.into_shiperator(&mut ShipHashSet::new());
        let shared = Shared { sides, entities, slots };
        let pieces = (0..len).step_by(PIECE).map(|start| start..len.min(start + PIECE));
        // SAFETY: the pieces lie in the leader's range, and no two overlap.
        parallel::for_each(len, pieces, |piece| unsafe { shared.run(piece, &work) });
    }
}

struct Shared<S> {
    sides: S,
    entities: RawEntityIdAccess,
    slots: Option<Slots>,
}

// SAFETY: the sides are pointers into storages that the join has borrowed. Threads only read them,
// and get items, which are `Send`, for different entities.
unsafe impl<S: ShiperatorOutput<Out: Send>> Sync for Shared<S> {}

impl<S: ShiperatorCaptain + ShiperatorSailor + Clone> Shared<S> {
    /// # Safety
    /// `piece` lies in the leader's range, and no index is run twice.
    #[inline]
    unsafe fn run(&self, piece: Range<usize>, work: &impl Fn(EntityId, S::Out)) {
        // Copies that `work` cannot write to, so that they stay in registers.
        let (sides, entities, slots) = (self.sides.clone(), self.entities.ptr, self.slots);
        // SAFETY: the index is in the leader's range.
        let entity = |index: usize| unsafe { entities.add(index).read() };
        if sides.is_exact_sized() {
            // SAFETY: every index of an exact-sized leader has an item, which is taken once.
            return piece.for_each(|i| work(entity(i), unsafe { sides.get_captain_data(i) }));
        }
        let follows = |index| entity(index).index() == entity(index - 1).index() + 1;
        if piece.clone().skip(1).step_by(PIECE / 16).all(follows) {
            // Consecutive ids tend to have consecutive rows, which the hardware prefetches.
            for index in piece {
                if let Some(found) = sides.indices_of(entity(index), index) {
                    // SAFETY: its entity comes up once.
                    work(entity(index), unsafe { sides.get_sailor_data(found) });
                }
            }
            return;
        }
        // It holds items and not their indices. Where `indices_of` is not inlined, copying its
        // result whole defeats store forwarding, and so waits for each cache miss in turn.
        let mut batch = [const { MaybeUninit::<(EntityId, S::Out)>::uninit() }; BATCH];
        for start in piece.clone().step_by(BATCH) {
            let mut count = 0;
            for index in start..piece.end.min(start + BATCH) {
                if let Some(Slots(slots)) = slots {
                    prefetch(
                        slots.wrapping_add(entity((index + BATCH).min(piece.end - 1)).uindex()),
                    );
                }
                if let Some(found) = sides.indices_of(entity(index), index) {
                    // SAFETY: its entity comes up once.
                    let item = unsafe { sides.get_sailor_data(found) };
                    batch[count % BATCH].write((entity(index), item));
                    count += 1;
                }
            }
            for entry in &batch[..count] {
                // SAFETY: the entry was just written, and is read once.
                let (entity, item) = unsafe { entry.assume_init_read() };
                work(entity, item);
            }
        }
    }
}
