//! Sorts a list of keys with their indices.

use bytemuck::{Pod, Zeroable};

use super::radix::{self, Input, Keyed, Segment, Span};
use crate::base::cpu::retained;
use crate::pack::CHUNK;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Entry {
    pub key: u32,
    pub index: u32,
}

impl Keyed for Entry {
    #[inline]
    fn key(&self) -> u32 {
        self.key
    }
}

/// The memory that [`sort_indices`](super::stages::sort_indices) works in. Keep it, and sorting
/// allocates nothing.
#[derive(Default)]
pub struct SortScratch {
    keys: Vec<u32>,
    segments: Vec<Segment>,
    entries: Vec<Entry>,
}

impl SortScratch {
    /// Stably sorts `Entry { key, index: index(i) }` for the `i`th key. No key may be
    /// [`CULLED`](radix::CULLED).
    pub(super) fn sorted(
        &mut self,
        keys: impl ExactSizeIterator<Item = u32>,
        index: &(dyn Fn(usize) -> u32 + Sync),
    ) -> &[Entry] {
        let count = keys.len();
        let own_keys = retained(&mut self.keys, count);
        own_keys.iter_mut().zip(keys).for_each(|(own, key)| *own = key);
        self.segments.clear();
        self.segments
            .extend((0..count).step_by(CHUNK).map(|it| Segment::Rows(it..count.min(it + CHUNK))));
        let (sorted, spare) = retained(&mut self.entries, 2 * count).split_at_mut(count);
        let (segments, span) = (&self.segments, Span::of(own_keys));
        let input = Input { keys: own_keys, listed_keys: &[], listed_rows: &[], segments, span };
        radix::sort(input, |row, key| Entry { key, index: index(row) }, sorted, spare);
        sorted
    }

    /// Stable, by key alone.
    pub(super) fn sort(&mut self, entries: &mut [Entry]) {
        let sorted = self.sorted(entries.iter().map(|entry| entry.key), &|row| entries[row].index);
        entries.copy_from_slice(sorted);
    }
}

impl std::fmt::Debug for SortScratch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("SortScratch").finish_non_exhaustive()
    }
}
