//! A snapshot's copy of the local columns, and of what it needs of the assets.

use std::ops::Range;
use std::sync::atomic::AtomicU32;

use bytemuck::Pod;
use glam::Vec2;
use shipyard::EntityId;

use super::Slot;
use super::ancestors::Link;
use crate::asset::{Assets, FrameBits, FrameRecord, FrameTable, Placement};
use crate::base::cpu::zeroed;
use crate::base::math::Rect;
use crate::pack::{CHUNK, DirtyMask, Field, Pack};
use crate::scene::SpriteStorage;
use crate::scene::fields::*;
use crate::shape::Shaped;

/// A column that is empty while all its cells are zero.
#[derive(Default)]
pub(super) struct Optional<T>(Vec<T>);

impl<T: Pod> Optional<T> {
    #[inline(always)]
    pub fn get(&self, slot: Slot) -> T {
        self.0.get(slot as usize).copied().unwrap_or(T::zeroed())
    }

    pub fn as_slice(&self) -> &[T] {
        &self.0
    }

    /// All the cells, of which there are to be `len`.
    pub fn edit(&mut self, len: usize) -> &mut [T] {
        if self.0.is_empty() {
            self.0 = zeroed(len);
        }
        &mut self.0
    }
}

/// By slot.
#[derive(Default)]
pub(super) struct Columns {
    pub entities: Vec<EntityId>,
    pub positions: Vec<Vec2>,
    /// A clip's frame is copied only if its box differs from the last.
    pub frame_bits: Vec<FrameBits>,
    pub scales: Vec<Vec2>,
    pub rotations: Optional<f32>,
    pub pivots: Optional<Vec2>,
    pub depths: Optional<f32>,
    pub categories: Optional<u32>,
    /// The corners of a shaped sprite's box, at a scale of 1 and neither turned nor mirrored.
    pub shape_boxes: Optional<[Vec2; 2]>,
    /// Only for the layer's own sprites.
    pub links: Optional<Link>,
    /// A bit for each slot that has a sprite, and for each that has a link.
    pub live: Vec<u64>,
    pub linked: Vec<u64>,
    /// A bit for each slot whose parent is known to have a sprite. It may lack some.
    pub under_sprite: Vec<u64>,
    /// For each chunk, the bits of a bound on how far its sprites with no link reach. Scans fill it in.
    pub chunk_reaches: Vec<AtomicU32>,
}

impl Columns {
    pub const UNKNOWN_REACH: u32 = u32::MAX;

    pub fn new(slots: usize) -> Self {
        Self {
            entities: vec![EntityId::dead(); slots],
            positions: zeroed(slots),
            frame_bits: zeroed(slots),
            scales: zeroed(slots),
            live: vec![0; slots / 64],
            linked: vec![0; slots / 64],
            under_sprite: vec![0; slots / 64],
            chunk_reaches: Vec::from_iter((0..slots / CHUNK).map(|_| Self::UNKNOWN_REACH.into())),
            ..Self::default()
        }
    }

    /// Copies the `dirty` columns of the rows of a chunk. The pack's slots start at `first`.
    pub fn copy(
        &mut self,
        (pack, first): (&Pack, usize),
        rows: Range<usize>,
        dirty: DirtyMask,
        (sprites, assets): (&SpriteStorage, &Assets),
    ) {
        let source = Source { pack, rows, first, dirty, len: self.positions.len() };
        let reshaped = dirty.touches(DirtyMask::of(SHAPE) | DirtyMask::of(PIVOT));
        let reframed = reshaped || dirty.has(DirtyMask::of(FRAME_BITS) | BOX_CHANGED);
        if reframed || dirty.has(DirtyMask::of(SCALE)) {
            self.forget_reach(first + source.rows.start);
        }
        if reframed {
            self.measure_shapes(&source, reshaped, sprites, assets);
            source.write(FRAME_BITS, &mut self.frame_bits);
        }
        for (field, cells) in [(POSITION, &mut self.positions), (SCALE, &mut self.scales)] {
            if dirty.touches(DirtyMask::of(field)) {
                source.write(field, cells);
            }
        }
        source.write_if_used(ROTATION, &mut self.rotations);
        source.write_if_used(PIVOT, &mut self.pivots);
        source.write_if_used(DEPTH, &mut self.depths);
        source.write_if_used(CATEGORIES, &mut self.categories);
    }

    pub fn forget_reach(&mut self, slot: usize) {
        self.chunk_reaches[slot / CHUNK] = Self::UNKNOWN_REACH.into();
    }

    /// A query has no access to meshes, so their boxes are found here. Call it before the frame
    /// bits are copied: unless `all` is set, it measures only the rows where those differ.
    fn measure_shapes(
        &mut self,
        from: &Source,
        all: bool,
        sprites: &SpriteStorage,
        assets: &Assets,
    ) {
        const UNMEASURED: u32 = FrameBits::FLIP_X | FrameBits::FLIP_Y | FrameBits::HIDDEN;
        let all_frame_bits = &from.pack.column(FRAME_BITS)[from.rows.clone()];
        if !FrameBits(all_frame_bits.iter().fold(0, |all, bits| all | bits.0)).is_shaped() {
            return;
        }
        let boxes = self.shape_boxes.edit(from.len);
        for (row, bits) in from.rows.clone().zip(all_frame_bits).filter(|(_, it)| it.is_shaped()) {
            let slot = from.first + row;
            if (all || (bits.0 ^ self.frame_bits[slot].0) & !UNMEASURED != 0)
                && let Some(sprite) = sprites.find(self.entities[slot])
                && !from.pack.is_dead(row)
            {
                let mut sprite = sprite.to_sprite().at(Vec2::ZERO).rotation(0.0);
                (sprite.scale, sprite.frame_bits) = (Vec2::ONE, bits.with(UNMEASURED, false));
                let Rect { min, max } = Shaped::of_sprite(&sprite).bounds(assets);
                boxes[slot] = [min, max];
            }
        }
    }

    #[inline(always)]
    pub fn placement(&self, slot: Slot) -> Placement {
        Placement {
            frame_bits: self.frame_bits[slot as usize],
            rotation: self.rotations.get(slot),
            scale: self.scales[slot as usize],
            pivot: self.pivots.get(slot),
        }
    }
}

/// Rows of a pack that are being copied to columns of `len` slots.
struct Source<'a> {
    pack: &'a Pack,
    rows: Range<usize>,
    first: usize,
    dirty: DirtyMask,
    len: usize,
}

impl Source<'_> {
    fn write<T: Pod>(&self, field: Field<T>, cells: &mut [T]) {
        let rows = self.rows.clone();
        cells[self.first..][rows.clone()].copy_from_slice(&self.pack.column(field)[rows]);
    }

    fn write_if_used<T: Pod>(&self, field: Field<T>, column: &mut Optional<T>) {
        if self.dirty.touches(DirtyMask::of(field)) && self.pack.uses(field) {
            self.write(field, column.edit(self.len));
        }
    }
}

/// A copy of the frame table.
#[derive(Default)]
pub(super) struct Frames {
    records: Vec<FrameRecord>,
    /// How far each frame reaches from its pivot along an axis: at a scale of 1, and at a size of 1.
    reaches: Vec<[f32; 2]>,
}

impl Frames {
    pub fn update(&mut self, table: &FrameTable, anew: bool) {
        let records = table.records();
        self.records.resize(records.len(), FrameRecord::EMPTY);
        self.reaches.resize(records.len(), [0.0; 2]);
        for index in if anew { 0..records.len() } else { table.changes() } {
            let record = records[index];
            self.records[index] = record;
            self.reaches[index] = [0, FrameBits::SIZED].map(|flags| {
                let (frame_bits, scale, pivot) = (FrameBits(flags), Vec2::ONE, Vec2::ZERO);
                reach_of(record.corners(Placement { frame_bits, rotation: 0.0, scale, pivot }))
            });
        }
    }

    #[inline]
    pub fn record(&self, frame_bits: FrameBits) -> &FrameRecord {
        self.records.get(frame_bits.frame() as usize).unwrap_or(&FrameRecord::EMPTY)
    }

    /// For a plain sprite that has its frame's pivot, and a scale or a size of 1.
    #[inline(always)]
    pub fn reach(&self, frame_bits: FrameBits) -> f32 {
        let both = self.reaches.get(frame_bits.frame() as usize);
        both.map_or(0.0, |both| both[usize::from(frame_bits.has(FrameBits::SIZED))])
    }
}

/// How far the corners of an upright box are from the origin, along an axis.
#[inline]
pub(super) fn reach_of([first, _, opposite, _]: [Vec2; 4]) -> f32 {
    first.abs().max(opposite.abs()).max_element()
}
