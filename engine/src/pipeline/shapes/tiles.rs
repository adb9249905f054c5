//! The grid of a tiled sprite. A frame in an atlas cannot wrap, so each tile is a quad.

use glam::{DVec2, Vec2};

use super::Figure;
use crate::frame::Quad;
use crate::math::Rect;

pub(super) struct Tiles<'a> {
    figure: &'a Figure<'a>,
    size: DVec2,
    /// The top left of the first, at or before that of the sprite.
    start: DVec2,
    pub all: Block,
}

/// Columns and rows of tiles, up to but not including `end`. They may be too many for an integer.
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

    /// The count has been checked.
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

    /// Those that may touch a part of the world, which is measured from the origin.
    pub fn within(&self, window: Rect) -> Block {
        let to_own = self.figure.transform.inverse();
        let corners = window.corners().map(|corner| to_own.transform_point2(corner.as_dvec2()));
        let corners = corners.map(|corner| (corner - self.start) / self.size).into_iter();
        Block {
            first: corners.clone().fold(DVec2::MAX, DVec2::min).floor().max(self.all.first),
            end: corners.fold(DVec2::MIN, DVec2::max).ceil().min(self.all.end),
        }
    }

    pub fn quad(&self, tile: DVec2) -> Option<Quad> {
        let (record, [least, greatest]) = (self.figure.record, self.figure.extent);
        let whole = [tile, tile + 1.0].map(|corner| self.start + corner * self.size);
        let to = [whole[0].max(least), whole[1].min(greatest)];
        let [min, max] = to.map(|at| ((at - whole[0]) / self.size).as_vec2() * record.full_size());
        self.figure.patch(record, Rect { min, max }, to)
    }
}
