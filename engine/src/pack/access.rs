//! Borrowed columns and rows.
//!
//! The writing kinds hold a shared reference to the packs, so that several can exist at once. Each
//! is made from an exclusive borrow and has sole use of its cells, which it reaches by pointer.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;
use shipyard::EntityId;

use super::cells::differs;
use super::packs::Slot;
use super::{DirtyMask, Field, Pack, PackId, Packs};

/// One property of every sprite, to read. Joins like a shipyard view, and yields `&T`.
#[derive(Clone, Copy)]
pub struct Column<'a, T> {
    pub(super) packs: &'a Packs,
    pub(super) field: Field<T>,
}

impl<'a, T: Pod> Column<'a, T> {
    /// The value of one entity, if it has a sprite.
    pub fn get(self, entity: EntityId) -> Option<&'a T> {
        let (pack, row) = self.packs.find(entity)?;
        Some(&pack.column(self.field)[row])
    }

    /// Every value, in slices of up to 1,024 with no holes. All columns are cut at the same
    /// places, so their slices can be zipped. A despawned sprite splits a slice until its pack is
    /// next compacted.
    pub fn slices(self) -> impl Iterator<Item = &'a [T]> {
        self.packs.runs().map(move |(pack, rows)| &pack.column(self.field)[rows])
    }
}

/// One property of every sprite, to write. Joins like a shipyard view, and yields `&mut T`; a
/// shared reference to it joins and yields `&T`.
///
/// Whatever it hands out counts as changed, in chunks of 1,024 sprites.
pub struct ColumnMut<'a, T> {
    pub(super) column: Column<'a, T>,
    writes: PhantomData<&'a mut T>,
}

impl<'a, T: Pod> ColumnMut<'a, T> {
    /// The same column, to read.
    pub fn read(&self) -> Column<'_, T> {
        self.column
    }

    /// The value of one entity, if it has a sprite.
    pub fn get_mut(&mut self, entity: EntityId) -> Option<&mut T> {
        let (pack, row) = self.column.packs.find(entity)?;
        // SAFETY: the row is in the pack, and `self` stays borrowed.
        unsafe { cells_mut(pack, self.column.field, row..row + 1) }.first_mut()
    }

    /// As [`Column::slices`].
    pub fn slices_mut(&mut self) -> impl Iterator<Item = &mut [T]> {
        let Column { packs, field } = self.column;
        // SAFETY: the runs are in their packs and do not overlap, and `self` stays borrowed.
        packs.runs().map(move |(pack, rows)| unsafe { cells_mut(pack, field, rows) })
    }
}

/// # Safety
/// `rows` lie in one chunk of the pack, and the caller has sole use of their cells for `'a`.
#[inline]
unsafe fn cells_mut<'a, T: Pod>(pack: &Pack, field: Field<T>, rows: Range<usize>) -> &'a mut [T] {
    pack.marks.mark(DirtyMask::of(field), rows.clone());
    let first = pack.columns[field.index()].pointer::<T>();
    // SAFETY: as the caller promises.
    unsafe { std::slice::from_raw_parts_mut(first.add(rows.start), rows.len()) }
}

/// Lends each column of the packs at most once.
pub(crate) struct Splitter<'a> {
    packs: &'a Packs,
    lent: DirtyMask,
}

impl<'a> Splitter<'a> {
    pub fn take<T: Pod>(&mut self, field: Field<T>) -> ColumnMut<'a, T> {
        assert!(!self.lent.has(DirtyMask::of(field)), "a column is lent once");
        self.lent = self.lent | DirtyMask::of(field);
        ColumnMut { column: self.packs.column(field), writes: PhantomData }
    }
}

/// A live row, to read.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub(super) pack: &'a Pack,
    pub(super) row: usize,
}

impl Row<'_> {
    #[inline]
    pub(crate) fn get<T: Pod>(self, field: Field<T>) -> T {
        // SAFETY: the row is in the pack. It is read by pointer, not as part of a slice, because
        // other threads may be writing other rows.
        unsafe { self.pack.columns[field.index()].pointer::<T>().add(self.row).read() }
    }

    /// As [`Pack::uses`].
    #[inline]
    pub(crate) fn uses<T>(self, field: Field<T>) -> bool {
        self.pack.uses(field)
    }

    pub(crate) fn tag(self) -> super::Tag {
        self.pack.tag
    }
}

/// A live row that nothing else can reach.
pub struct RowMut<'a>(pub(super) Row<'a>);

impl RowMut<'_> {
    #[inline]
    pub(crate) fn read(&self) -> Row<'_> {
        self.0
    }

    /// Marks the chunk only if the value differs.
    #[inline]
    pub(crate) fn set<T: Pod>(&mut self, field: Field<T>, value: T) {
        if differs(self.0.get(field), value) {
            let Row { pack, row } = self.0;
            // SAFETY: the row is in the pack and is ours alone.
            let cell = unsafe { cells_mut(pack, field, row..row + 1) };
            cell[0] = value;
        }
    }
}

impl Packs {
    #[inline]
    pub(crate) fn locate(&self, entity: EntityId) -> Option<(PackId, usize)> {
        Slot::find(&self.slots, entity).map(|slot| (slot.pack, slot.row as usize))
    }

    #[inline]
    fn find(&self, entity: EntityId) -> Option<(&Pack, usize)> {
        self.locate(entity).map(|(pack, row)| (self.get(pack), row))
    }

    pub(crate) fn column<T>(&self, field: Field<T>) -> Column<'_, T> {
        Column { packs: self, field }
    }

    pub(crate) fn split(&mut self) -> Splitter<'_> {
        Splitter { packs: self, lent: DirtyMask::NONE }
    }

    #[inline]
    pub(crate) fn row(&self, entity: EntityId) -> Option<Row<'_>> {
        self.find(entity).map(|(pack, row)| Row { pack, row })
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, entity: EntityId) -> Option<RowMut<'_>> {
        self.row(entity).map(RowMut)
    }
}

impl<T> std::fmt::Debug for Column<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Column").finish_non_exhaustive()
    }
}

impl<T> std::fmt::Debug for ColumnMut<'_, T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ColumnMut").finish_non_exhaustive()
    }
}
