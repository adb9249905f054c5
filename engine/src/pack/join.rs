//! Lets columns and rows take part in shipyard's joins, on either side.
//!
//! Like shipyard's own storages, these rely on a join naming each entity once. Only a join over a
//! slice of ids that repeats one breaks that.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ptr::NonNull;

use bytemuck::Pod;
use shipyard::EntityId;
use shipyard::iter::{RawEntityIdAccess, ShiperatorCaptain, ShiperatorOutput, ShiperatorSailor};

use super::packs::Slot;
use super::{Column, ColumnMut, DirtyMask, Field, Pack, Packs, Row, RowMut, Slots};
use crate::base::cpu::{prefetch, prefetch_to_write};

/// What a join yields for a row, in two steps, so that many rows can be on their way from memory
/// before the first is used.
pub trait Access<'a>: Copy {
    type Found;
    type Out;

    /// # Safety
    /// The row is in the pack.
    unsafe fn find(self, pack: &'a Pack, row: usize) -> Self::Found;

    /// # Safety
    /// Each row is opened at most once, if the access writes.
    unsafe fn open(self, found: Self::Found) -> Self::Out;
}

#[derive(Clone, Copy)]
pub struct Read<T>(Field<T>);

impl<'a, T: Pod> Access<'a> for Read<T> {
    type Found = *mut T;
    type Out = &'a T;

    #[inline]
    unsafe fn find(self, pack: &'a Pack, row: usize) -> *mut T {
        // SAFETY: the row is in the pack.
        let cell = unsafe { pack.columns[self.0.index()].pointer::<T>().add(row) };
        prefetch(cell);
        cell
    }

    #[inline]
    unsafe fn open(self, cell: *mut T) -> &'a T {
        // SAFETY: the column is borrowed for `'a`.
        unsafe { &*cell }
    }
}

#[derive(Clone, Copy)]
pub struct Write<T>(Field<T>);

impl<'a, T: Pod> Access<'a> for Write<T> {
    type Found = (*mut T, Row<'a>);
    type Out = &'a mut T;

    #[inline]
    unsafe fn find(self, pack: &'a Pack, row: usize) -> Self::Found {
        // SAFETY: the row is in the pack.
        let cell = unsafe { pack.columns[self.0.index()].pointer::<T>().add(row) };
        prefetch_to_write(cell);
        (cell, Row { pack, row })
    }

    #[inline]
    unsafe fn open(self, (cell, Row { pack, row }): Self::Found) -> &'a mut T {
        pack.marks.mark(DirtyMask::of(self.0), row..row + 1);
        // SAFETY: the column is borrowed exclusively for `'a`, and the row is opened once.
        unsafe { &mut *cell }
    }
}

/// A type that wraps a row, with the context that it needs.
pub trait FromRow<'a> {
    fn from_row(row: Row<'a>, clock: f64) -> Self;
}

/// As [`FromRow`], to write.
pub trait FromRowMut<'a> {
    fn from_row(row: RowMut<'a>, clock: f64) -> Self;
}

macro_rules! row_access {
    ($access:ident, $from:ident, $wrap:expr) => {
        pub struct $access<W>(f64, PhantomData<fn() -> W>);

        impl<W> Clone for $access<W> {
            fn clone(&self) -> Self {
                *self
            }
        }

        impl<W> Copy for $access<W> {}

        impl<'a, W: $from<'a>> Access<'a> for $access<W> {
            type Found = Row<'a>;
            type Out = W;

            #[inline]
            unsafe fn find(self, pack: &'a Pack, row: usize) -> Row<'a> {
                Row { pack, row }
            }

            #[inline]
            unsafe fn open(self, row: Row<'a>) -> W {
                W::from_row($wrap(row), self.0)
            }
        }
    };
}

row_access!(ReadRow, FromRow, std::convert::identity);
row_access!(WriteRow, FromRowMut, RowMut);

/// The packs as one side of a join.
#[derive(Clone, Copy)]
pub struct Joined<'a, A> {
    slots: &'a [Slot],
    packs: &'a [Pack],
    access: A,
}

type Start<'a, A> = (Joined<'a, A>, usize, RawEntityIdAccess);

impl Packs {
    fn join<A>(&self, access: A) -> Start<'_, A> {
        let ids = RawEntityIdAccess::new(NonNull::from(&self.members[..]).cast(), Vec::new());
        (Joined { slots: &self.slots, packs: &self.packs, access }, self.members.len(), ids)
    }

    pub(crate) fn slots(&self) -> Slots {
        Slots(self.slots.as_ptr())
    }

    pub(crate) fn join_rows<W>(&self, clock: f64) -> Start<'_, ReadRow<W>> {
        self.join(ReadRow(clock, PhantomData))
    }

    pub(crate) fn join_rows_mut<W>(&mut self, clock: f64) -> Start<'_, WriteRow<W>> {
        self.join(WriteRow(clock, PhantomData))
    }
}

impl<'a, A: Access<'a>> ShiperatorOutput for Joined<'a, A> {
    type Out = A::Out;
}

impl<'a, A: Access<'a>> ShiperatorCaptain for Joined<'a, A> {
    unsafe fn get_captain_data(&self, _: usize) -> A::Out {
        unreachable!("shipyard looks up the rows of a leader that is not exact-sized")
    }

    fn next_slice(&mut self) {}

    /// A native storage leads without look-ups, so it should unless it is much the larger.
    fn sail_time(&self) -> usize {
        self.slots.len().saturating_mul(2)
    }

    fn is_exact_sized(&self) -> bool {
        false
    }

    fn unpick(&mut self) {}
}

impl<'a, A: Access<'a>> ShiperatorSailor for Joined<'a, A> {
    type Index = A::Found;

    #[inline]
    unsafe fn get_sailor_data(&self, found: A::Found) -> A::Out {
        // SAFETY: a join names each entity once, and an entity has one row.
        unsafe { self.access.open(found) }
    }

    #[inline]
    fn indices_of(&self, entity: EntityId, _: usize) -> Option<A::Found> {
        let Slot { pack, row, .. } = Slot::find(self.slots, entity)?;
        // SAFETY: an occupied slot names a row of a pack.
        Some(unsafe { self.access.find(self.packs.get_unchecked(pack.index()), row as usize) })
    }

    fn index_from_usize(_: usize) -> A::Found {
        unreachable!("shipyard looks up the rows of a leader that is not exact-sized")
    }
}

/// Makes a type one side of a join, from the path to its packs and an expression that gives its start.
macro_rules! joins {
    (impl[$($generics:tt)*] $side:ty => $joined:ty, $($packs:ident).+, |$this:ident| $start:expr) => {
        impl<$($generics)*> shipyard::iter::IntoShiperator for $side {
            type Shiperator = $joined;

            #[inline]
            fn into_shiperator(
                self,
                _: &mut shipyard::ShipHashSet<shipyard::advanced::StorageId>,
            ) -> ($joined, usize, shipyard::iter::RawEntityIdAccess) {
                let $this = self;
                $start
            }

            fn can_captain() -> bool {
                true
            }

            fn can_sailor() -> bool {
                true
            }
        }

        impl<$($generics)*> $crate::pack::Distinct for $side {
            fn slots(&self) -> Option<$crate::pack::Slots> {
                Some(self.$($packs).+.slots())
            }
        }
    };
}
pub(crate) use joins;

joins!(impl['a, T: Pod] Column<'a, T> => Joined<'a, Read<T>>, packs,
    |side| side.packs.join(Read(side.field)));
joins!(impl['a, T: Pod] &'a ColumnMut<'_, T> => Joined<'a, Read<T>>, column.packs,
    |side| side.column.packs.join(Read(side.column.field)));
joins!(impl['a, T: Pod] ColumnMut<'a, T> => Joined<'a, Write<T>>, column.packs,
    |side| side.column.packs.join(Write(side.column.field)));
joins!(impl['a, T: Pod] &'a mut ColumnMut<'_, T> => Joined<'a, Write<T>>, column.packs,
    |side| side.column.packs.join(Write(side.column.field)));
