//! The rows that share one tag.

use std::ops::Range;

use bytemuck::Pod;

use super::Tag;
use super::cells::{Cells, FIELDS, Field, RawField, differs};
use super::marks::{DirtyMask, Marks, rows_in};
use crate::base::parallel;

/// Rows that are marked dirty, summarised and uploaded together.
pub(crate) const CHUNK: usize = 1024;
const _: () =
    assert!(CHUNK * crate::base::parallel::CHUNKS_IN_PIECE == crate::base::parallel::PIECE);

/// The index of each row's entity.
pub(super) const ENTITY: Field<u32> = Field::at(26);
/// Counts up with each new row, and goes with the row to any other pack.
pub(super) const SERIAL: Field<u64> = Field::at(27);

pub struct Pack {
    pub(super) tag: Tag,
    pub(super) columns: [Cells; FIELDS],
    pub(super) marks: Marks,
    /// A bit for each row of the capacity, set on tombstones.
    dead: Vec<u64>,
    dead_count: usize,
    /// Tombstones included.
    len: usize,
    capacity: usize,
    /// A bit for each column. A column that is neither here nor in the dirty mask is all zeros.
    used: u32,
}

impl Pack {
    /// Even, so that every column is whole words.
    const MIN_CAPACITY: usize = 16;

    pub(super) fn new(tag: Tag, schema: &[(usize, usize)]) -> Self {
        let mut columns: [Cells; FIELDS] = Default::default();
        for &(index, width) in schema.iter().chain(&[ENTITY.shape(), SERIAL.shape()]) {
            columns[index] = Cells::new(width, 0);
        }
        let (marks, dead) = (Marks::new(), Vec::new());
        let used = (DirtyMask::of(ENTITY) | DirtyMask::of(SERIAL)).0;
        Self { tag, columns, marks, dead, dead_count: 0, len: 0, capacity: 0, used }
    }

    pub(crate) fn tag(&self) -> Tag {
        self.tag
    }

    /// Rows, tombstones included.
    pub(crate) fn len(&self) -> usize {
        self.len
    }

    pub(crate) fn live_count(&self) -> usize {
        self.len - self.dead_count
    }

    pub(crate) fn capacity(&self) -> usize {
        self.capacity
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.len.div_ceil(CHUNK)
    }

    /// Gives a list one item for each chunk, and room for those of the capacity.
    pub(crate) fn fit_chunks<T: Default>(&self, list: &mut Vec<T>) {
        list.reserve(self.capacity.div_ceil(CHUNK).saturating_sub(list.len()));
        list.resize_with(self.chunk_count(), T::default);
    }

    #[inline]
    pub(crate) fn rows_of(&self, chunk: usize) -> Range<usize> {
        chunk * CHUNK..self.len.min((chunk + 1) * CHUNK)
    }

    #[inline]
    pub(crate) fn column<T: Pod>(&self, field: Field<T>) -> &[T] {
        &self.columns[field.index()].as_slice()[..self.len]
    }

    pub(crate) fn bytes(&self, field: RawField) -> &[u8] {
        self.columns[field.0].bytes(0..self.len)
    }

    /// A cell, or zero if its column is not in use. Even reading such a column would have the system
    /// map its pages.
    #[inline]
    pub(crate) fn cell<T: Pod>(&self, field: Field<T>, row: usize) -> T {
        if self.uses(field) { self.column(field)[row] } else { T::zeroed() }
    }

    /// Whether the column may hold anything but zeros, as of the last [`Self::clean`] or
    /// [`Self::note_use`].
    pub(crate) fn uses<T>(&self, field: Field<T>) -> bool {
        self.used & DirtyMask::of(field).0 != 0
    }

    /// Counts up with each new row of any pack.
    pub(crate) fn serial(&self, row: usize) -> u64 {
        self.column(SERIAL)[row]
    }

    /// The first row whose serial is at least `serial`, or the length.
    pub(crate) fn first_row_from(&self, serial: u64) -> usize {
        self.column(SERIAL).partition_point(|own| *own < serial)
    }

    /// The index of each row's entity.
    pub(crate) fn entities(&self) -> &[u32] {
        self.column(ENTITY)
    }

    #[inline]
    pub(crate) fn is_dead(&self, row: usize) -> bool {
        self.dead[row / 64] >> (row % 64) & 1 != 0
    }

    /// A bit for each row of the capacity, set on tombstones.
    pub(crate) fn tombstones(&self) -> &[u64] {
        &self.dead
    }

    /// The runs of live rows, none crossing the end of a chunk.
    pub(super) fn live_runs(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.chunk_count()).flat_map(|chunk| {
            let Range { mut start, end } = self.rows_of(chunk);
            let runs = dead_rows(&self.dead, chunk).chain([end]);
            let runs = runs.map(move |gap| std::mem::replace(&mut start, gap + 1)..gap);
            runs.filter(|run| !run.is_empty())
        })
    }

    #[inline]
    pub(crate) fn dirty_mask_of(&self, chunk: usize) -> DirtyMask {
        self.marks.of(chunk)
    }

    /// The union of the chunks' dirty masks.
    pub(crate) fn dirty_mask(&self) -> DirtyMask {
        self.marks.all()
    }

    /// A range that holds every dirty chunk.
    pub(crate) fn dirty_chunks(&self) -> Range<usize> {
        self.marks.dirty(self.chunk_count())
    }

    /// A bit for each row from `64 * word` that a game may have changed, added or removed. It is
    /// exact only in a watched chunk.
    pub(crate) fn touched(&self, word: usize) -> u64 {
        self.marks.touched(word)
    }

    pub(crate) fn is_watched(&self, chunk: usize) -> bool {
        self.marks.is_watched(chunk)
    }

    /// Turns per-row dirty bits on or off for a chunk, from the next step on. They slow its writes.
    pub(crate) fn watch(&mut self, chunk: usize, watched: bool) {
        self.marks.watch(chunk, watched);
    }

    /// Brings [`Self::uses`] up to date, and returns [`Self::dirty_mask`].
    pub(crate) fn note_use(&mut self) -> DirtyMask {
        let dirty = self.dirty_mask();
        self.used |= dirty.of_columns().0;
        dirty
    }

    pub(crate) fn clean(&mut self) {
        self.note_use();
        self.marks.clean();
    }

    #[inline]
    pub(crate) fn set<T: Pod>(&mut self, field: Field<T>, row: usize, value: T) {
        self.columns[field.index()].as_mut_slice()[..self.len][row] = value;
        self.marks.mark(DirtyMask::of(field), row..row + 1);
    }

    /// Writes a cell and marks nothing, for a value that is derived from marked ones.
    #[inline]
    pub(crate) fn put<T: Pod>(&mut self, field: Field<T>, row: usize, value: T) {
        if self.uses(field) || differs(value, T::zeroed()) {
            self.claim(field);
            self.columns[field.index()].as_mut_slice()[..self.len][row] = value;
        }
    }

    /// Records that a column is in use, for a caller that writes it without setting dirty flags.
    pub(crate) fn claim<T>(&mut self, field: Field<T>) {
        self.used |= DirtyMask::of(field).0;
    }

    /// Sets dirty flags on rows that lie in one chunk.
    pub(crate) fn mark(&self, dirty: DirtyMask, rows: Range<usize>) {
        self.marks.mark(dirty, rows);
    }

    /// Writes the cells of the rows that were just pushed, unless they are zeros in a column of
    /// zeros.
    #[inline]
    pub(crate) fn init<T: Pod>(
        &mut self,
        field: Field<T>,
        values: impl ExactSizeIterator<Item = T> + Clone,
    ) {
        let is_set = |value: T| differs(value, T::zeroed());
        if self.uses(field) || values.clone().any(is_set) {
            self.used |= DirtyMask::of(field).0;
            let cells = &mut self.columns[field.index()].as_mut_slice()[self.len - values.len()..];
            cells.iter_mut().zip(values).for_each(|(cell, value)| *cell = value);
        }
    }

    /// Three columns chunk by chunk, for a pass that marks what it writes.
    pub(crate) fn chunks_mut<A: Pod, B: Pod, C: Pod>(
        &mut self,
        (a, b, c): (Field<A>, Field<B>, Field<C>),
        rows_at_once: usize,
    ) -> impl Iterator<Item = ChunksMut<'_, A, B, C>> {
        let len = self.len;
        let entities = ENTITY.index();
        let columns = self.columns.get_disjoint_mut([a.index(), b.index(), c.index(), entities]);
        let [a, b, c, entities] = columns.expect("the fields differ");
        let a = a.as_mut_slice()[..len].chunks_mut(rows_at_once);
        let b = b.as_mut_slice()[..len].chunks_mut(rows_at_once);
        let c = c.as_mut_slice()[..len].chunks_mut(rows_at_once);
        let entities = entities.as_slice()[..len].chunks(rows_at_once);
        let (marks, dead) = (&self.marks, &self.dead);
        let firsts = (0..).step_by(rows_at_once / CHUNK);
        (a.zip(b).zip(c).zip(entities).zip(firsts)).map(move |((((a, b), c), entities), first)| {
            ChunksMut {
                columns: (a, b, c),
                entities,
                first,
                marks,
                dead: &dead[first * CHUNK / 64..],
            }
        })
    }

    /// There must be room. The caller [initialises](Self::init) every other column. Returns the
    /// first new row.
    #[inline]
    pub(super) fn push(
        &mut self,
        entities: impl ExactSizeIterator<Item = u32> + Clone,
        serial: u64,
    ) -> usize {
        let (first, count) = (self.len, entities.len());
        self.len += count;
        self.init(ENTITY, entities);
        self.init(SERIAL, (0..count).map(|i| serial + i as u64));
        for rows in (first / CHUNK..self.chunk_count()).map(|chunk| self.rows_of(chunk)) {
            self.marks.mark(DirtyMask::ROWS, rows.start.max(first)..rows.end);
        }
        first
    }

    #[inline]
    pub(super) fn kill(&mut self, row: usize) {
        self.dead[row / 64] |= 1 << (row % 64);
        self.dead_count += 1;
        self.marks.mark(DirtyMask::REMOVED, row..row + 1);
    }

    /// Whether tombstones are a quarter of the rows, so that compacting is O(1) for each of them.
    pub(super) fn is_sparse(&self) -> bool {
        self.dead_count * 4 > self.len
    }

    pub(super) fn clear(&mut self) {
        self.note_use();
        self.mark_moved(0..self.len);
        self.dead.fill(0);
        (self.len, self.dead_count) = (0, 0);
    }

    /// Doubles the capacity until `additional` more rows fit.
    pub(super) fn reserve(&mut self, additional: usize) {
        let needed = self.len + additional;
        if needed > self.capacity {
            self.reallocate(needed.next_power_of_two().max(Self::MIN_CAPACITY));
        }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        let fitted = self.len.next_power_of_two().max(Self::MIN_CAPACITY);
        if fitted < self.capacity {
            self.reallocate(fitted);
        }
    }

    #[cold]
    fn reallocate(&mut self, capacity: usize) {
        self.note_use();
        for (index, column) in self.columns.iter_mut().enumerate() {
            let old = std::mem::replace(column, Cells::new(column.width(), capacity));
            if self.used >> index & 1 != 0 {
                column.copy_from(0, &old, 0..self.len);
            }
        }
        self.marks.resize(capacity);
        self.dead.resize(capacity.div_ceil(64), 0);
        self.capacity = capacity;
    }

    /// Drops the tombstones, and returns the rows that moved.
    pub(super) fn compact(&mut self) -> Range<usize> {
        let Some(word) = self.dead.iter().position(|word| *word != 0) else { return 0..0 };
        let first = word * 64 + self.dead[word].trailing_zeros() as usize;
        self.note_use();
        let (dead, len) = (&self.dead, self.len);
        let columns = used_columns(&mut self.columns, self.used);
        parallel::for_each(len - first, columns, |(_, column)| column.compact(dead, len));
        // From the row before, so that a pack that only lost its tail is still marked.
        self.mark_moved(first.saturating_sub(1)..len);
        self.dead.fill(0);
        self.len -= std::mem::take(&mut self.dead_count);
        first..self.len
    }

    /// Appends a copy of another pack's row, whose use has been [noted](Self::note_use).
    pub(super) fn push_copy(&mut self, source: &Self, row: usize) {
        self.reserve(1);
        self.used |= source.used;
        for (index, column) in used_columns(&mut self.columns, self.used) {
            column.copy_from(self.len, &source.columns[index], row..row + 1);
        }
        self.len += 1;
    }

    /// Merges in another pack's rows by serial, and returns the rows that were added or moved. This pack
    /// has no tombstones. `places` is scratch.
    pub(super) fn merge(
        &mut self,
        source: &Self,
        rows: Range<usize>,
        places: &mut Vec<usize>,
    ) -> Range<usize> {
        self.reserve(rows.len());
        self.note_use();
        self.used |= source.used;
        let serials = self.column(SERIAL);
        let mut place = serials.partition_point(|own| *own < source.column(SERIAL)[rows.start]);
        places.clear();
        places.extend(source.column(SERIAL)[rows.clone()].iter().map(|serial| {
            place += serials[place..].iter().take_while(|own| *own < serial).count();
            place
        }));
        for (index, column) in used_columns(&mut self.columns, self.used) {
            let mut end = self.len;
            for (before, (&place, row)) in places.iter().zip(rows.clone()).enumerate().rev() {
                column.copy_within(place..end, place + before + 1);
                column.copy_from(place + before, &source.columns[index], row..row + 1);
                end = place;
            }
        }
        self.len += rows.len();
        self.mark_moved(places[0]..self.len);
        places[0]..self.len
    }

    /// An edited row may land in any of these chunks, so each gets all the pack's dirty columns.
    fn mark_moved(&mut self, rows: Range<usize>) {
        let dirty = self.dirty_mask().of_columns() | DirtyMask::ROWS | DirtyMask::MOVED;
        for chunk in rows.start / CHUNK..rows.end.div_ceil(CHUNK) {
            self.marks.mark_chunk(dirty, chunk);
        }
    }
}

fn dead_rows(dead: &[u64], chunk: usize) -> impl Iterator<Item = usize> {
    let words = dead[chunk * CHUNK / 64..].iter().take(CHUNK / 64).copied();
    (chunk * CHUNK / 64..).zip(words).flat_map(|(word, bits)| rows_in(word, bits))
}

fn used_columns(columns: &mut [Cells], used: u32) -> impl Iterator<Item = (usize, &mut Cells)> {
    columns.iter_mut().enumerate().filter(move |(index, _)| used >> index & 1 != 0)
}

/// Some whole chunks of three columns.
pub(crate) struct ChunksMut<'a, A, B, C> {
    pub columns: (&'a mut [A], &'a mut [B], &'a mut [C]),
    /// The index of each row's entity.
    pub entities: &'a [u32],
    /// The index of its first chunk in the pack.
    first: usize,
    marks: &'a Marks,
    dead: &'a [u64],
}

impl<'a, A, B, C> ChunksMut<'a, A, B, C> {
    pub fn dead_rows(&self, chunk: usize) -> impl Iterator<Item = usize> + use<'a, A, B, C> {
        dead_rows(self.dead, chunk)
    }

    pub fn dirty_mask_of(&self, chunk: usize) -> DirtyMask {
        self.marks.of(self.first + chunk)
    }

    pub fn mark(&mut self, chunk: usize, dirty: DirtyMask) {
        self.marks.mark_chunk(dirty, self.first + chunk);
    }

    pub fn is_watched(&self, chunk: usize) -> bool {
        self.marks.is_watched(self.first + chunk)
    }

    /// As [`Pack::touched`].
    pub fn touched(&self, word: usize) -> u64 {
        self.marks.touched(self.first * CHUNK / 64 + word)
    }

    pub fn mark_row(&self, row: usize, dirty: DirtyMask) {
        let row = self.first * CHUNK + row;
        self.marks.mark(dirty, row..row + 1);
    }
}
