//! Cuts a layer's cells into chunks that can be painted one after another.
//!
//! Tiles are painted row by row. With square chunks, a wide tile at the edge of one would be
//! painted before a tile of the row above it in the next. So where tiles overlap, each row of a
//! chunk starts `skew` columns further left than the row before: then whatever lies over a tile is
//! in its chunk or in a later one.

use std::ops::{Range, RangeInclusive};

use glam::{BVec2, DVec2, IVec2};

use crate::base::math::Rect;
use crate::tilemap::{Lattice, MapLayer, SIDE, Slot, TileGrid};

const SHIFT: u32 = SIDE.ilog2();
const ROWS: i64 = SIDE as i64;

/// Identifies a chunk. Keys sort in painting order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Key {
    Image {
        band: i64,
        column: i64,
    },
    Cells {
        plane: usize,
        band: i64,
        column: i64,
    },
    /// The index of a run of objects.
    Objects(usize),
}

/// A rectangle in layer space. In `f64`, since a camera may be far from the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Area {
    pub min: DVec2,
    pub max: DVec2,
}

impl Area {
    pub const EVERYTHING: Self = Self { min: DVec2::splat(-1e30), max: DVec2::splat(1e30) };

    pub fn of(Rect { min, max }: Rect, origin: DVec2) -> Self {
        Self { min: min.as_dvec2() + origin, max: max.as_dvec2() + origin }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub fn holds(self, other: Self) -> bool {
        (self.min.cmple(other.min) & other.max.cmple(self.max)).all()
    }

    /// Grown on every side by a fraction of its size.
    pub fn widened(self, fraction: f64) -> Self {
        let margin = (self.max - self.min) * fraction;
        Self { min: self.min - margin, max: self.max + margin }
    }
}

/// The slots from `first` to `last`, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct SlotRange {
    first: Slot,
    last: Slot,
}

impl SlotRange {
    /// Restricts each axis that does not repeat to slot 0.
    pub fn repeating(self, repeats: BVec2) -> Self {
        self.and(Self {
            first: Slot::select(repeats, Slot::MIN, Slot::ZERO),
            last: Slot::select(repeats, Slot::MAX, Slot::ZERO),
        })
    }

    pub fn and(self, other: Self) -> Self {
        Self { first: self.first.max(other.first), last: self.last.min(other.last) }
    }

    pub fn expanded(self, slots: i64) -> Self {
        Self { first: self.first - slots, last: self.last + slots }
    }

    pub fn contains(self, slot: Slot) -> bool {
        (slot.cmpge(self.first) & slot.cmple(self.last)).all()
    }

    fn is_empty(self) -> bool {
        self.first.cmpgt(self.last).any()
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Chunking {
    pub grid: TileGrid,
    pub lattice: Lattice,
    /// Bounds every tile that the layer has held, relative to the top left of its cell's box.
    reach: Area,
    pub skew: i64,
    /// Whether tiles can overlap, so that their painting order matters.
    pub overlaps: bool,
}

impl Chunking {
    /// The limit on `skew`: how many columns a tile may span.
    pub const MAX_SKEW: i64 = 1024;

    pub fn new(grid: TileGrid, reach: Rect) -> Self {
        let (lattice, reach) = (grid.lattice(), Area::of(reach, DVec2::ZERO));
        let (size, step) = (reach.max - reach.min, lattice.step.abs());
        let columns = ((size.x + lattice.shift()) / step.x).ceil() - 1.0;
        let skew = if size.y > step.y { columns.max(0.0) as i64 } else { 0 };
        Self { grid, lattice, reach, skew, overlaps: size.cmpgt(step).any() }
    }

    /// The band and column of a cell's chunk.
    pub fn chunk_of(&self, cell: IVec2) -> (i64, i64) {
        let slot = self.grid.slot(cell);
        (slot.y >> SHIFT, (slot.x + self.skew * slot.y) >> SHIFT)
    }

    /// The slots of a chunk, in painting order.
    pub fn slots(&self, band: i64, column: i64) -> impl Iterator<Item = Slot> + use<> {
        let skew = self.skew;
        (band * ROWS..(band + 1) * ROWS).flat_map(move |row| {
            let first = column * ROWS - skew * row;
            (first..first + ROWS).map(move |column| Slot::new(column, row))
        })
    }

    /// The position that a chunk's tiles are relative to.
    pub fn origin(&self, band: i64, column: i64) -> DVec2 {
        self.lattice.corner(Slot::new((column - self.skew * band) * ROWS, band * ROWS))
    }

    /// No tile is further than this from the origin of its chunk, along either axis.
    pub fn extent(&self) -> f64 {
        let reach = self.reach.min.abs().max(self.reach.max.abs());
        let slots = DVec2::new(self.skew as f64 + 2.0, 1.0) * ROWS as f64;
        (self.lattice.step.abs() * slots + reach).max_element()
    }

    /// The slots whose tiles may touch an area.
    pub fn window(&self, area: Area) -> SlotRange {
        let first = area.min - self.reach.max - DVec2::X * self.lattice.shift();
        let [a, b] = [first, area.max - self.reach.min].map(|corner| corner / self.lattice.step);
        let furthest = DVec2::splat(4.0 * f64::from(MapLayer::MAX_CELL));
        let slot = |place: DVec2| place.max(-furthest).min(furthest).as_i64vec2();
        SlotRange { first: slot(a.min(b).ceil()), last: slot(a.max(b).floor()) }
    }

    /// The bounding window of the storage chunk whose first cell is `first`.
    pub fn stored(&self, first: IVec2) -> SlotRange {
        let edges = [0, 1, SIDE - 2, SIDE - 1];
        let cells = edges.into_iter().flat_map(|x| edges.map(|y| first + IVec2::new(x, y)));
        let nothing = SlotRange { first: Slot::MAX, last: Slot::MIN };
        cells.map(|cell| self.grid.slot(cell)).fold(nothing, |SlotRange { first, last }, slot| {
            SlotRange { first: first.min(slot), last: last.max(slot) }
        })
    }

    fn columns(&self, window: SlotRange, band: i64) -> RangeInclusive<i64> {
        let top = window.first.y.max(band * ROWS);
        let bottom = window.last.y.min(band * ROWS + ROWS - 1);
        (window.first.x + self.skew * top) >> SHIFT..=(window.last.x + self.skew * bottom) >> SHIFT
    }

    fn bands(window: SlotRange) -> Range<i64> {
        if window.is_empty() { 0..0 } else { window.first.y >> SHIFT..(window.last.y >> SHIFT) + 1 }
    }

    /// The band and column of each chunk that has a slot of the window.
    pub fn chunks(&self, window: SlotRange) -> impl Iterator<Item = (i64, i64)> {
        let bands = Self::bands(window);
        bands.flat_map(move |band| self.columns(window, band).map(move |column| (band, column)))
    }

    pub fn touches(&self, window: SlotRange, band: i64, column: i64) -> bool {
        Self::bands(window).contains(&band) && self.columns(window, band).contains(&column)
    }
}
