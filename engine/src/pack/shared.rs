//! Rows that many threads read and write at once.
#![allow(unsafe_code)]

use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};

use bytemuck::Pod;

use super::cells::differs;
use super::{DirtyMask, Field, Pack, PackId, Packs};

/// Every row, for a pass whose threads each have scattered rows of their own. Cells of 4 or 8 bytes
/// are reached as relaxed atomics, which cost what plain loads and stores do.
#[derive(Clone, Copy)]
pub(crate) struct SharedRows<'a>(&'a [Pack]);

#[derive(Clone, Copy)]
pub(crate) struct SharedRow<'a> {
    pack: &'a Pack,
    row: usize,
}

impl Packs {
    pub(crate) fn share(&mut self) -> SharedRows<'_> {
        SharedRows(&self.packs)
    }
}

impl<'a> SharedRows<'a> {
    #[inline(always)]
    pub fn get(self, id: PackId, row: usize) -> SharedRow<'a> {
        let pack = &self.0[id.index()];
        assert!(row < pack.len());
        SharedRow { pack, row }
    }

    /// Some columns of a pack, for a loop over many of its rows.
    #[inline(always)]
    pub fn columns<T, const N: usize>(
        self,
        id: PackId,
        fields: [Field<T>; N],
    ) -> [SharedColumn<'a, T>; N] {
        let (pack, len) = (&self.0[id.index()], self.0[id.index()].len());
        fields.map(|field| SharedColumn {
            first: pack.columns[field.index()].pointer(),
            len,
            packs: PhantomData,
        })
    }
}

/// One column of one pack.
#[derive(Clone, Copy)]
pub(crate) struct SharedColumn<'a, T> {
    first: *mut T,
    len: usize,
    packs: PhantomData<&'a Pack>,
}

impl<T: Pod> SharedColumn<'_, T> {
    #[inline(always)]
    fn pointer(self, row: usize) -> *mut T {
        const { assert!(matches!(size_of::<T>(), 4 | 8)) };
        assert!(row < self.len);
        self.first.wrapping_add(row)
    }

    #[inline(always)]
    pub fn get(self, row: usize) -> T {
        let cell = self.pointer(row);
        // SAFETY: the row is in the pack, and a column is aligned to 8 bytes. The packs are borrowed
        // exclusively, so every access to the cell is one of these atomics.
        unsafe {
            match size_of::<T>() {
                4 => bytemuck::cast(AtomicU32::from_ptr(cell.cast()).load(Relaxed)),
                _ => bytemuck::cast(AtomicU64::from_ptr(cell.cast()).load(Relaxed)),
            }
        }
    }

    /// Writes a cell and marks nothing.
    #[inline(always)]
    pub fn set(self, row: usize, value: T) {
        let cell = self.pointer(row);
        // SAFETY: as in `get`.
        unsafe {
            match size_of::<T>() {
                4 => AtomicU32::from_ptr(cell.cast()).store(bytemuck::cast(value), Relaxed),
                _ => AtomicU64::from_ptr(cell.cast()).store(bytemuck::cast(value), Relaxed),
            }
        }
    }
}

impl<'a> SharedRow<'a> {
    #[inline(always)]
    fn column<T>(self, field: Field<T>) -> SharedColumn<'a, T> {
        let first = self.pack.columns[field.index()].pointer();
        SharedColumn { first, len: self.row + 1, packs: PhantomData }
    }

    #[inline(always)]
    pub fn get<T: Pod>(self, field: Field<T>) -> T {
        self.column(field).get(self.row)
    }

    /// Writes a cell and marks nothing. Returns what it held.
    #[inline(always)]
    pub fn replace<T: Pod>(self, field: Field<T>, value: T) -> T {
        let old = self.get(field);
        self.column(field).set(self.row, value);
        old
    }

    /// Writes a cell if its bits differ, and returns whether they did. It marks nothing.
    #[inline(always)]
    pub fn update<T: Pod>(self, field: Field<T>, value: T) -> bool {
        let differs = differs(self.get(field), value);
        if differs {
            self.replace(field, value);
        }
        differs
    }

    #[inline(always)]
    pub fn prefetch<T: Pod>(self, field: Field<T>) {
        crate::base::cpu::prefetch(self.column(field).pointer(self.row));
    }

    /// As [`Pack::uses`].
    #[inline(always)]
    pub fn uses<T>(self, field: Field<T>) -> bool {
        self.pack.uses(field)
    }

    /// As [`Pack::cell`].
    #[inline(always)]
    pub fn cell<T: Pod>(self, field: Field<T>) -> T {
        if self.uses(field) { self.get(field) } else { T::zeroed() }
    }

    #[inline(always)]
    pub fn mark(self, dirty: DirtyMask) {
        self.pack.mark(dirty, self.row..self.row + 1);
    }
}
