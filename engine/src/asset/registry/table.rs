//! The table of every frame of every atlas.

use std::ops::Range;

use crate::asset::{FrameBits, FrameRecord};
use crate::base::error::{Error, error};

pub(crate) struct FrameTable {
    records: Vec<FrameRecord>,
    /// Unused ranges, in order, none touching the next.
    free: Vec<Range<u32>>,
    /// Covers every record written since [`Self::take_changes`].
    changed: Option<Range<u32>>,
}

const _: () = assert!(FrameTable::MAX_FRAMES - 1 <= FrameBits::FRAME);

impl FrameTable {
    /// Records in a row of the GPU's copy. The table is always whole rows.
    pub const ROW: u32 = 1024;
    /// 2048 rows of 2048 texels: the largest texture that every WebGL 2 device takes.
    pub const MAX_FRAMES: u32 = Self::ROW * 2048;

    pub fn new() -> Self {
        let mut table = Self { records: Vec::new(), free: Vec::new(), changed: None };
        let built_in = table.allocate(2).expect("an empty table has room");
        table.write(built_in.start, [FrameRecord::EMPTY, FrameRecord::WHITE]);
        table
    }

    pub fn records(&self) -> &[FrameRecord] {
        &self.records
    }

    /// An index that the table never gave out draws nothing.
    #[inline]
    pub fn get(&self, index: u32) -> &FrameRecord {
        self.records.get(index as usize).unwrap_or(&FrameRecord::EMPTY)
    }

    #[inline]
    pub fn of(&self, frame_bits: FrameBits) -> &FrameRecord {
        self.get(frame_bits.frame())
    }

    pub fn allocate(&mut self, count: u32) -> Result<Range<u32>, Error> {
        if count == 0 {
            return Ok(0..0);
        }
        loop {
            if let Some(i) = self.free.iter().position(|free| free.len() >= count as usize) {
                let start = self.free[i].start;
                self.free[i].start += count;
                self.free.retain(|free| !free.is_empty());
                return Ok(start..start + count);
            }
            let (length, most) = (self.records.len() as u32, Self::MAX_FRAMES);
            if length == most {
                return Err(error!(Limit, "no room for {count} more frames: the limit is {most}"));
            }
            let doubled = (length * 2).max(Self::ROW);
            self.records.resize(doubled as usize, FrameRecord::EMPTY);
            self.changed = Some(0..doubled);
            self.release(length..doubled);
        }
    }

    pub fn write(&mut self, start: u32, records: impl IntoIterator<Item = FrameRecord>) {
        let mut end = start;
        for record in records {
            self.records[end as usize] = record;
            end += 1;
        }
        let before = self.changed.take().unwrap_or(start..end);
        self.changed = Some(before.start.min(start)..before.end.max(end));
    }

    pub fn release(&mut self, range: Range<u32>) {
        if range.is_empty() {
            return;
        }
        let at = self.free.partition_point(|free| free.start < range.start);
        self.free.insert(at, range);
        self.free.dedup_by(|next, free| {
            let touching = free.end == next.start;
            if touching {
                free.end = next.end;
            }
            touching
        });
    }

    /// Covers the records that have been written since the last frame was made.
    pub fn changes(&self) -> Range<usize> {
        self.changed.as_ref().map_or(0..0, |range| range.start as usize..range.end as usize)
    }

    /// The rows that have changed since the last call, and need uploading.
    pub fn take_changes(&mut self) -> Option<Range<u32>> {
        self.changed.take().map(|range| range.start / Self::ROW..range.end.div_ceil(Self::ROW))
    }

    pub fn rows(&self) -> u32 {
        self.records.len() as u32 / Self::ROW
    }
}
