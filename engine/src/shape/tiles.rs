//! The grid of a tiled sprite. A frame in an atlas cannot wrap, so each tile is a quad.

use glam::{DVec2, Vec2};

use super::figure::Figure;
use crate::base::math::{Color, Rect};
use crate::frame::Quad;

/// A screen cannot show a pattern whose period is under 2 of its pixels (the Nyquist limit). The
/// slack keeps a tile of exactly 2 from being rounded under it.
const SMALLEST_PERIOD: f64 = 1.99;

pub(super) struct Tiles<'a> {
    figure: &'a Figure<'a>,
    size: DVec2,
    /// The top left of the first tile, at or before the sprite's top left.
    start: DVec2,
    pub all: Block,
}

/// A half-open range of tile columns and rows. In `f64`, since an integer could overflow.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Block {
    first: DVec2,
    end: DVec2,
}

impl Block {
    pub fn count(self) -> f64 {
        let sides = self.end - self.first;
        if sides.cmpgt(DVec2::ZERO).all() { sides.element_product() } else { 0.0 }
    }

    pub fn contains(self, tile: DVec2) -> bool {
        (tile.cmpge(self.first) & tile.cmplt(self.end)).all()
    }

    pub fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), end: self.end.max(other.end) }
    }

    /// Rectangle subtraction: calls `add` with disjoint blocks that cover `self` minus `holes`.
    pub fn without(
        self,
        mut holes: impl Iterator<Item = Self> + Clone,
        add: &mut impl FnMut(Self),
    ) {
        let Some(hole) = holes.next() else { return add(self) };
        let Self { first, end } = self;
        let [min, max] = [hole.first, hole.end].map(|corner| corner.max(first).min(end));
        let around = [
            Self { first, end: end.with_y(min.y) },
            Self { first: first.with_y(min.y), end: max.with_x(min.x) },
            Self { first: min.with_x(max.x), end: end.with_y(max.y) },
            Self { first: first.with_y(max.y), end },
        ];
        for block in around.into_iter().filter(|block| block.count() > 0.0) {
            block.without(holes.clone(), add);
        }
    }

    /// The caller must have checked that the count fits in a `u32`.
    pub fn iter(self) -> impl Iterator<Item = DVec2> {
        let columns = (self.end.x - self.first.x) as u32;
        let step = move |i: u32| DVec2::new((i % columns).into(), (i / columns).into());
        (0..self.count() as u32).map(move |i| self.first + step(i))
    }
}

impl<'a> Tiles<'a> {
    pub fn new(figure: &'a Figure, scale: Vec2, offset: Vec2) -> Self {
        let size = (figure.record.full_size() * figure.record.unit).as_dvec2() * scale.as_dvec2();
        let start = -(-offset.as_dvec2()).rem_euclid(size);
        let all = Block { first: DVec2::ZERO, end: ((figure.extent[1] - start) / size).ceil() };
        Self { figure, size, start, all }
    }

    /// The tiles that may touch `window`, a world rectangle relative to the origin.
    pub fn within(&self, window: Rect) -> Block {
        let to_own = self.figure.transform.inverse();
        let corners = window.corners().map(|corner| to_own.transform_point2(corner.as_dvec2()));
        let corners = corners.map(|corner| (corner - self.start) / self.size).into_iter();
        Block {
            first: corners.clone().fold(DVec2::MAX, DVec2::min).floor().max(self.all.first),
            end: corners.fold(DVec2::MIN, DVec2::max).ceil().min(self.all.end),
        }
    }

    /// Below this many pixels to a unit, the tiles are drawn as their mean colour.
    pub fn least_density(&self) -> f32 {
        if self.figure.has_mean() {
            (SMALLEST_PERIOD / self.size.max_element()) as f32
        } else {
            0.0
        }
    }

    pub fn mean_color(&self) -> Color {
        self.figure.mean_color()
    }

    pub fn flat_quad(&self, block: Block, color: Color) -> Option<Quad> {
        let [least, greatest] = self.figure.extent;
        let [min, max] = [block.first, block.end].map(|corner| self.start + corner * self.size);
        self.figure.flat_patch(color, [min.max(least), max.min(greatest)])
    }

    pub fn quad(&self, tile: DVec2) -> Option<Quad> {
        let (record, [least, greatest]) = (self.figure.record, self.figure.extent);
        let whole = [tile, tile + 1.0].map(|corner| self.start + corner * self.size);
        let to = [whole[0].max(least), whole[1].min(greatest)];
        let [min, max] = to.map(|at| ((at - whole[0]) / self.size).as_vec2() * record.full_size());
        self.figure.patch(record, Rect { min, max }, to)
    }
}
