//! A box of a layer's cells, and which are next to which.

use glam::{IVec2, Vec2};

use super::super::map::CellShape;

/// The most neighbours that a cell has.
const MOST: usize = 8;

#[derive(Clone, Copy, Debug)]
pub(super) struct Lattice {
    pub shape: CellShape,
    /// Where the layer is.
    pub origin: Vec2,
    /// From the middle of the walker to its position.
    offset: Vec2,
    pub first: IVec2,
    pub last: IVec2,
    /// The number of directions, which go clockwise: 6 across a hexagon's sides, or else 8, of which
    /// the even ones cross a corner.
    pub directions: usize,
    /// By direction, the distance to the neighbour.
    pub lengths: [f32; MOST],
    /// By the parities of a cell's column and row, and by direction, the offset of the neighbour.
    offsets: [[IVec2; MOST]; 4],
}

impl Lattice {
    pub fn new(
        shape: CellShape,
        origin: Vec2,
        offset: Vec2,
        (first, last): (IVec2, IVec2),
    ) -> Self {
        let has_corners = shape.outline.points().len() == 4;
        // A neighbour's middle is this cell's, mirrored in a corner or in the middle of a side.
        let pivots = shape.outline.edges().flat_map(|(start, end, _)| {
            has_corners.then_some(start).into_iter().chain([start.midpoint(end)])
        });
        let steps: Vec<_> = pivots.map(|pivot| (2.0 * pivot - shape.size).as_vec2()).collect();
        let (mut lengths, mut offsets) = ([0.0; MOST], [[IVec2::ZERO; MOST]; 4]);
        let middle = |cell| shape.grid.cell_rect(cell).center();
        for (parity, offsets) in (0..).zip(&mut offsets) {
            let cell = IVec2::new(parity & 1, parity >> 1);
            for (direction, step) in steps.iter().enumerate() {
                let other = shape.grid.cell_at(middle(cell) + *step);
                offsets[direction] = other - cell;
                lengths[direction] = middle(cell).distance(middle(other)).max(lengths[direction]);
            }
        }
        Self { shape, origin, offset, first, last, directions: steps.len(), lengths, offsets }
    }

    pub fn len(&self) -> usize {
        (self.last - self.first + 1).as_i64vec2().element_product() as usize
    }

    pub fn index(&self, cell: IVec2) -> Option<usize> {
        (cell.cmpge(self.first) & cell.cmple(self.last)).all().then(|| {
            let (place, width) = (cell - self.first, self.last.x - self.first.x + 1);
            (place.y * width + place.x) as usize
        })
    }

    pub fn cell(&self, index: usize) -> IVec2 {
        let width = self.last.x - self.first.x + 1;
        self.first + IVec2::new(index as i32 % width, index as i32 / width)
    }

    pub fn cell_at(&self, place: Vec2) -> IVec2 {
        self.shape.grid.cell_at(place - self.origin)
    }

    pub fn center(&self, cell: IVec2) -> Vec2 {
        self.origin + self.shape.grid.cell_rect(cell).center()
    }

    /// The position of a walker that is in the middle of a cell.
    pub fn position_in(&self, index: usize) -> Vec2 {
        self.center(self.cell(index)) + self.offset
    }

    /// Whether the middle of a walker at a position is in a cell.
    pub fn holds(&self, index: usize, position: Vec2) -> bool {
        self.cell(index) == self.cell_at(position - self.offset)
    }

    pub fn neighbor(&self, cell: IVec2, direction: usize) -> IVec2 {
        cell.saturating_add(self.offsets[(cell.x & 1 | (cell.y & 1) << 1) as usize][direction])
    }

    pub fn opposite(&self, direction: usize) -> usize {
        (direction + self.directions / 2) % self.directions
    }

    /// The index of a walker's cell if `is_open` is true of it, or else of the nearest neighbour
    /// that it is true of. A body by a slope or a post can be in a cell whose middle is blocked.
    pub fn nearest(&self, position: Vec2, is_open: impl Fn(usize) -> bool) -> Option<usize> {
        let place = position - self.offset;
        let open = |cell| self.index(cell).filter(|&index| place.is_finite() && is_open(index));
        let (cell, distance) =
            (self.cell_at(place), |index| self.center(self.cell(index)).distance_squared(place));
        open(cell).or_else(|| {
            let around = (0..self.directions).filter_map(|way| open(self.neighbor(cell, way)));
            around.min_by(|&a, &b| distance(a).total_cmp(&distance(b)))
        })
    }
}
