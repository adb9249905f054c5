//! The memory of one column.
#![allow(unsafe_code)]

use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

/// The number of column indices. 0 to 25 are the schema's, 26 and 27 hold each row's entity and
/// serial, and the rest are flags of a [`DirtyMask`](super::DirtyMask), or [unmarked](Field::unmarked).
pub(super) const FIELDS: usize = 32;

/// Compares the bits of two cells, word by word. Comparing the bytes of a `Vec2` would store its two
/// floats and load them as one, which stalls until the stores have reached the cache.
#[inline(always)]
pub(super) fn differs<T: Pod>(a: T, b: T) -> bool {
    let [a, b] = [&a, &b].map(|cell| bytemuck::bytes_of(cell).as_chunks::<4>().0);
    let word = u32::from_ne_bytes;
    a.iter().zip(b).fold(0, |bits, (a, b)| bits | (word(*a) ^ word(*b))) != 0
}

/// Names a column, and the type of its cells: 4, 8 or 16 bytes of plain data.
pub(crate) struct Field<T> {
    index: u8,
    cell: PhantomData<fn() -> T>,
}

impl<T: Pod> Field<T> {
    pub(super) const fn at(index: u8) -> Self {
        assert!(matches!(size_of::<T>(), 4 | 8 | 16) && align_of::<T>() <= 8);
        Self { index, cell: PhantomData }
    }

    pub const fn new(index: u8) -> Self {
        assert!(index < 26);
        Self::at(index)
    }

    /// One of three more columns for the schema, which have no dirty flag: their bits mean other things
    /// in a mask. Write them only with [`Pack::put`](super::Pack::put).
    pub const fn unmarked(number: u8) -> Self {
        assert!(number < 3);
        Self::at(28 + number)
    }

    /// The column's index and its width in bytes, for the schema.
    pub const fn shape(self) -> (usize, usize) {
        (self.index(), size_of::<T>())
    }
}

impl<T> Field<T> {
    #[inline]
    pub(super) const fn index(self) -> usize {
        self.index as usize % FIELDS
    }
}

/// A [`Field`] without its type.
#[derive(Clone, Copy)]
pub(crate) struct RawField(pub(super) usize);

impl<T> From<Field<T>> for RawField {
    fn from(field: Field<T>) -> Self {
        Self(field.index())
    }
}

impl<T> PartialEq for Field<T> {
    fn eq(&self, other: &Self) -> bool {
        self.index == other.index
    }
}

impl<T> Clone for Field<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Field<T> {}

/// Starts as zeroed pages, which the system maps only when they are written. So a column that no
/// row uses costs nothing, and still needs no check before it is read.
#[derive(Default)]
pub(super) struct Cells {
    memory: Vec<UnsafeCell<u64>>,
    /// Bytes per row.
    width: usize,
}

// SAFETY: cells are written through `&mut Cells`, or through a pointer from `Cells::pointer`, whose
// users see to it that nothing else touches the same cell.
unsafe impl Sync for Cells {}

impl Cells {
    pub fn new(width: usize, rows: usize) -> Self {
        Self { memory: crate::base::cpu::zeroed((width * rows).div_ceil(8)), width }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// Points at the first cell. It may be written through by whoever has sole use of the cell.
    #[inline]
    pub fn pointer<T>(&self) -> *mut T {
        debug_assert_eq!(size_of::<T>(), self.width);
        UnsafeCell::raw_get(self.memory.as_ptr()).cast()
    }

    #[inline]
    pub fn as_slice<T: Pod>(&self) -> &[T] {
        // SAFETY: the words are initialised. Writers through `pointer` hold the packs exclusively
        // and never call this on a column that they write.
        let words =
            unsafe { std::slice::from_raw_parts(self.memory.as_ptr().cast(), self.words()) };
        bytemuck::cast_slice::<u64, T>(words)
    }

    #[inline]
    pub fn as_mut_slice<T: Pod>(&mut self) -> &mut [T] {
        let (start, words) = (self.memory.as_mut_ptr().cast(), self.words());
        // SAFETY: the words are initialised, and borrowed exclusively.
        bytemuck::cast_slice_mut::<u64, T>(unsafe { std::slice::from_raw_parts_mut(start, words) })
    }

    #[inline]
    fn words(&self) -> usize {
        self.memory.len()
    }

    #[inline]
    pub fn bytes(&self, rows: Range<usize>) -> &[u8] {
        &self.as_slice()[rows.start * self.width..rows.end * self.width]
    }

    pub fn copy_from(&mut self, to: usize, source: &Self, rows: Range<usize>) {
        let (bytes, start) = (source.bytes(rows), to * self.width);
        self.as_mut_slice()[start..][..bytes.len()].copy_from_slice(bytes);
    }

    pub fn copy_within(&mut self, rows: Range<usize>, to: usize) {
        let width = self.width;
        self.as_mut_slice::<u8>().copy_within(rows.start * width..rows.end * width, to * width);
    }

    /// Closes the gaps that the set bits of `dead` leave among the first `len` rows.
    pub fn compact(&mut self, dead: &[u64], len: usize) {
        match self.width {
            4 => compact::<u32>(&mut self.as_mut_slice()[..len], dead),
            8 => compact::<u64>(&mut self.as_mut_slice()[..len], dead),
            _ => compact::<[u64; 2]>(&mut self.as_mut_slice()[..len], dead),
        }
    }
}

fn compact<T: Copy>(cells: &mut [T], dead: &[u64]) {
    let intact = dead.iter().take_while(|word| **word == 0).count() * 64;
    let mut kept = intact;
    // Tombstones fall at random, so a branch on each would be mispredicted.
    for row in intact..cells.len() {
        cells[kept] = cells[row];
        kept += (!dead[row / 64] >> (row % 64) & 1) as usize;
    }
}
