//! Writes the records of a pack whose order is already known: a folded one, or a patched one. Where
//! little has changed, only that is written.

use std::ops::Range;

use super::Records;
use super::maker::RecordMaker;
use crate::base::cpu::prefetch;
use crate::pipeline::cull::{Patch, Window, shift};
use crate::scene::Placed;

/// The ranges of records that were written, in ascending order.
#[derive(Default)]
pub(crate) struct Changes(Vec<Range<usize>>);

impl Changes {
    /// Uploading this many records costs less than a call to the driver.
    const GAP: usize = 512;

    pub fn ranges(&self) -> &[Range<usize>] {
        &self.0
    }

    pub(super) fn clear(&mut self) {
        self.0.clear();
    }

    pub(super) fn push(&mut self, range: Range<usize>) {
        match self.0.last_mut() {
            _ if range.is_empty() => {}
            Some(last) if range.start <= last.end + Self::GAP => last.end = range.end,
            _ => self.0.push(range),
        }
    }
}

/// Writes the unfinished records of some rows with their keys.
pub(super) fn gather(
    rows: impl ExactSizeIterator<Item = (u32, u32)> + Clone,
    (placed, maker): (Placed, &RecordMaker),
    records: &mut Records,
) {
    let words = records.rewrite(maker.layout, rows.len()).chunks_exact_mut(maker.layout.words());
    // Sorted rows visit the pack in random order.
    let mut ahead = rows.clone().skip(16);
    for (to, (row, key)) in words.zip(rows) {
        ahead.next().into_iter().for_each(|(row, _)| prefetch_row(placed, row as usize));
        maker.write(row as usize, key, to);
    }
}

/// Repeats a patch on the finished records of the frame before.
pub(super) fn apply(
    patch: &Patch,
    maker: &RecordMaker,
    records: &mut Records,
    changes: &mut Changes,
) {
    let (order, width) = (patch.order(), maker.layout.words());
    let words = records.resize(order.len());
    shift(words, width, &patch.shifts);
    let mut shifted = patch.shifts.iter().map(|(from, to)| *to..to + from.len()).peekable();
    for &index in &patch.written {
        let record = &mut words[index * width..][..width];
        maker.write(order[index].row as usize, order[index].key, record);
        maker.finish(record, maker.layout);
        std::iter::from_fn(|| shifted.next_if(|it| it.start < index))
            .for_each(|it| changes.push(it));
        changes.push(index..index + 1);
    }
    shifted.for_each(|range| changes.push(range));
}

/// Merges a window's loose sprites into the records of its folded ones. With `changes`, `merged`
/// holds the finished merge of the frame before, of as many loose sprites, and is left finished.
pub(super) fn merge_window(
    window: &Window,
    maker: &RecordMaker,
    (folded, merged): (&Records, &mut Records),
    mut changes: Option<&mut Changes>,
) {
    let (width, is_partial) = (maker.layout.words(), changes.is_some());
    let words = merged.rewrite(maker.layout, window.len());
    let mut written = |words: &mut [u32], range: Range<usize>| {
        if let Some(changes) = &mut changes {
            maker.finish(&mut words[range.start * width..range.end * width], maker.layout);
            changes.push(range);
        }
    };
    // The folded sprites that paint after so many loose ones.
    let run = |places: &[usize], loose: usize| {
        let start = loose.checked_sub(1).map_or(0, |it| places[it]);
        start..places.get(loose).copied().unwrap_or(folded.len)
    };
    for loose in 0..=window.loose.len() {
        let new = run(&window.places, loose);
        let kept = if is_partial { run(&window.old_places, loose) } else { new.end..new.end };
        for part in [new.start..new.end.min(kept.start), new.start.max(kept.end)..new.end] {
            if !part.is_empty() {
                let from = &folded.words()[part.start * width..part.end * width];
                words[(part.start + loose) * width..][..from.len()].copy_from_slice(from);
                written(words, part.start + loose..part.end + loose);
            }
        }
        if let Some(entry) = window.loose.get(loose) {
            let at = new.end + loose;
            maker.write(entry.index as usize, entry.key, &mut words[at * width..][..width]);
            written(words, at..at + 1);
        }
    }
}

#[inline]
fn prefetch_row(placed: Placed, row: usize) {
    prefetch(placed.positions().as_ptr().wrapping_add(row));
    prefetch(placed.frame_bits().as_ptr().wrapping_add(row));
}
